berth_mlir_layer(Policy
  SOURCES Apply.cpp CFunctions.cpp Dma.cpp Duplicate.cpp Layouts.cpp
    Policy.cpp StockOps.cpp
  USES Plan)
