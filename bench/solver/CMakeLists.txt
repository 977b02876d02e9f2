set(generators ${PROJECT_SOURCE_DIR}/unittests/Solver)
add_library(BerthSolverBench STATIC Greedy.cpp ${generators}/Generate.cpp)
target_include_directories(BerthSolverBench PUBLIC ${generators})
target_link_libraries(BerthSolverBench PUBLIC BerthSolver)

add_executable(berth-solver-bench SolverBench.cpp)
target_link_libraries(berth-solver-bench PRIVATE BerthSolverBench)

add_executable(berth-solver-csv CsvTool.cpp)
target_link_libraries(berth-solver-csv PRIVATE BerthSolverBench)
