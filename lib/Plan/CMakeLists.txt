berth_mlir_layer(Plan SOURCES Plan.cpp)
