berth_mlir_layer(Run
  SOURCES Array.cpp Call.cpp Caller.cpp Engine.cpp Heap.cpp Npy.cpp Probes.cpp
    Seeded.cpp
  USES Dma Emit Policy Verify)
