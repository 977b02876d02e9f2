berth_mlir_layer(Boundary
  SOURCES Entry.cpp ResultArguments.cpp Wrappers.cpp
  USES Plan Policy)
