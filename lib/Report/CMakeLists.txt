berth_mlir_layer(Report SOURCES Json.cpp Summary.cpp Text.cpp USES Plan)
