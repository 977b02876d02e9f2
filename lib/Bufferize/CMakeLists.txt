berth_mlir_layer(Bufferize
  SOURCES Bufferize.cpp Duplicate.cpp Prepare.cpp Results.cpp
  USES Analysis Policy)
