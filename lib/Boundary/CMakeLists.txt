berth_mlir_layer(Boundary
  SOURCES ArenaIo.cpp Entry.cpp Inline.cpp InputLimits.cpp ResultArguments.cpp
    Wrappers.cpp
  USES Analysis Plan Policy)
