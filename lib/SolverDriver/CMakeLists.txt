berth_layer(SolverDriver
  SOURCES
    Arguments.cpp
    Files.cpp
    Json.cpp
    Quantities.cpp
    SolveCommand.cpp
    VerifyCommand.cpp
  USES Solver)
