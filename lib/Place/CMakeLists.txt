berth_mlir_layer(Place
  SOURCES Allocas.cpp Arenas.cpp Erase.cpp Extents.cpp Facts.cpp Fates.cpp
    Formulas.cpp Layout.cpp LimitArithmetic.cpp Limits.cpp Place.cpp
    ProgramFrees.cpp Releases.cpp Replacements.cpp Results.cpp Rewrite.cpp
    Shadows.cpp Slices.cpp Slots.cpp TableCalls.cpp Tending.cpp Unplan.cpp
  USES Analysis Boundary Plan Policy Solver)
