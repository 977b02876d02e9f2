berth_mlir_layer(Place
  SOURCES Allocas.cpp Arenas.cpp Assertions.cpp Carries.cpp Distinct.cpp
    Erase.cpp Extents.cpp Facts.cpp Fates.cpp Gates.cpp Growth.cpp Guests.cpp
    Handover.cpp Hosts.cpp Layout.cpp Nesting.cpp Place.cpp ProgramFrees.cpp
    Releases.cpp Replacements.cpp Results.cpp Rewrite.cpp Shadows.cpp Shift.cpp
    Slices.cpp Slots.cpp TableCalls.cpp Tending.cpp Unplan.cpp Yields.cpp
  USES Analysis Boundary Plan Policy Solver)
