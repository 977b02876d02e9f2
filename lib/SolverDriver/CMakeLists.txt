berth_layer(SolverDriver
  SOURCES
    Arguments.cpp
    Files.cpp
    Html.cpp
    Json.cpp
    Quantities.cpp
    SolveCommand.cpp
    VerifyCommand.cpp
  USES Page Solver Terminal)
