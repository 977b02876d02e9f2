berth_mlir_layer(Place
  SOURCES Erase.cpp Fates.cpp Layout.cpp Place.cpp Releases.cpp Rewrite.cpp
    Unplan.cpp
  USES Analysis Plan Policy Solver)
