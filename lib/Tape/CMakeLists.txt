berth_mlir_layer(Tape
  SOURCES Buffers.cpp Checkpoint.cpp Chunks.cpp Flat.cpp Groups.cpp Lower.cpp
    Prepare.cpp Recompute.cpp Replay.cpp Revolve.cpp RoutineTexts.cpp
    Schedule.cpp Simplify.cpp Sweeps.cpp Unpack.cpp
  USES Analysis Boundary Dialect Policy Sequence)
add_dependencies(BerthTape BerthDialectIncGen)
