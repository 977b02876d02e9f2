berth_mlir_layer(Run
  SOURCES Array.cpp Call.cpp Caller.cpp Comparison.cpp Engine.cpp Heap.cpp
    Instruments.cpp Npy.cpp Probes.cpp Seeded.cpp
  USES Dma Emit Policy Verify)
