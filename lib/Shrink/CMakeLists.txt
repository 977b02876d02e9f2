berth_mlir_layer(Shrink
  SOURCES Shrink.cpp
  USES Analysis Policy)
