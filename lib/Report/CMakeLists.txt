berth_mlir_layer(Report SOURCES Csv.cpp Json.cpp Summary.cpp Text.cpp USES Plan Solver)
