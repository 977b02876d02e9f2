berth_mlir_layer(Run
  SOURCES Array.cpp Call.cpp Heap.cpp Npy.cpp Seeded.cpp
  USES Emit Verify)
