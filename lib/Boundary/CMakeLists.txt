berth_mlir_layer(Boundary
  SOURCES ArenaIo.cpp Entry.cpp Inline.cpp ResultArguments.cpp Wrappers.cpp
  USES Analysis Plan Policy)
