berth_mlir_layer(Bufferize
  SOURCES Broadcasts.cpp Bufferize.cpp IndirectCalls.cpp Loops.cpp Moves.cpp
    Prepare.cpp Results.cpp Transfers.cpp
  USES Analysis Boundary Policy)
