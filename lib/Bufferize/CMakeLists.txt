berth_mlir_layer(Bufferize
  SOURCES Broadcasts.cpp Bufferize.cpp Calls.cpp Copies.cpp Exits.cpp
    Expand.cpp Gathers.cpp Loops.cpp Moves.cpp Packs.cpp Prepare.cpp Results.cpp
    Sharing.cpp Transfers.cpp Values.cpp
  USES Analysis Boundary Policy)
