# The compiler uses this layer too, but the solver must build without MLIR.
add_subdirectory(../Page ../Page)

berth_layer(SolverDriver
  SOURCES
    Arguments.cpp
    Files.cpp
    Html.cpp
    Json.cpp
    Quantities.cpp
    SolveCommand.cpp
    VerifyCommand.cpp
  USES Page Solver)
