berth_mlir_layer(Report
  SOURCES Csv.cpp Html.cpp Json.cpp Summary.cpp Text.cpp
  USES Page Plan Solver)
