berth_mlir_layer(Plan SOURCES Callees.cpp Plan.cpp)
