berth_layer(Solver
  SOURCES
    BoostStrategy.cpp
    Branching.cpp
    Core.cpp
    CoreStrategy.cpp
    CsvWriter.cpp
    FirstFit.cpp
    Frontier.cpp
    Nogoods.cpp
    Overlaps.cpp
    Part.cpp
    Portfolio.cpp
    RangeTree.cpp
    Search.cpp
    Skyline.cpp
    Solve.cpp
    Validate.cpp
    WholeStrategy.cpp
  LINKS Threads::Threads)

# A fused multiply-add would make the answer depend on the processor.
target_compile_options(BerthSolver PRIVATE -ffp-contract=off)
