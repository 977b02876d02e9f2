berth_mlir_layer(Boundary
  SOURCES Alignments.cpp ArenaIo.cpp ArgumentChecks.cpp Entry.cpp Inline.cpp
    InputLimits.cpp LifetimeEnds.cpp ResultArguments.cpp StoredLayout.cpp
    Wrappers.cpp
  USES Analysis Plan Policy)
