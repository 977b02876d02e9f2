add_library(BerthSolverBench STATIC Greedy.cpp)
target_link_libraries(BerthSolverBench PUBLIC BerthCsv BerthProblemGenerators)

add_executable(berth-solver-bench SolverBench.cpp)
target_link_libraries(berth-solver-bench PRIVATE BerthSolverBench)

add_executable(berth-solver-csv CsvTool.cpp)
target_link_libraries(berth-solver-csv PRIVATE BerthSolverBench)
