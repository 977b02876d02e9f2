berth_mlir_layer(Policy SOURCES Policy.cpp)
