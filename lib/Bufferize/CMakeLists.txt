berth_mlir_layer(Bufferize
  SOURCES Broadcasts.cpp Bufferize.cpp Copies.cpp Moves.cpp Results.cpp
    Spaces.cpp Workarounds/Bitcasts.cpp Workarounds/Calls.cpp
    Workarounds/Conversions.cpp Workarounds/DeadCode.cpp
    Workarounds/Destinations.cpp Workarounds/Elementwise.cpp
    Workarounds/Empties.cpp Workarounds/Exits.cpp Workarounds/FloatBits.cpp
    Workarounds/Floats.cpp Workarounds/Gathers.cpp Workarounds/Globals.cpp
    Workarounds/Lanes.cpp Workarounds/Loops.cpp Workarounds/MLProgram.cpp
    Workarounds/Packs.cpp Workarounds/PartialWrites.cpp Workarounds/Reallocs.cpp
    Workarounds/Reductions.cpp Workarounds/Resources.cpp
    Workarounds/SharedOutputs.cpp Workarounds/Sharing.cpp
    Workarounds/Softmax.cpp Workarounds/Subviews.cpp Workarounds/Switches.cpp
    Workarounds/Tasks.cpp Workarounds/Transfers.cpp Workarounds/TypeCasts.cpp
    Workarounds/Unranked.cpp Workarounds/Vectors.cpp Workarounds/Workarounds.cpp
    Workarounds/Yields.cpp
  USES Analysis Boundary Policy)
