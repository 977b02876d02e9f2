berth_mlir_layer(Run
  SOURCES Array.cpp Call.cpp Caller.cpp Heap.cpp Npy.cpp Seeded.cpp
  USES Emit Policy Verify)
