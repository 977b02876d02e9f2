berth_layer(Solver
  SOURCES
    Solve.cpp
    Validate.cpp
  LINKS Threads::Threads)
