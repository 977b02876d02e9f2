set(generators ${CMAKE_CURRENT_SOURCE_DIR}/../../unittests/Solver)
add_executable(berth-solver-bench SolverBench.cpp ${generators}/Generate.cpp)
target_include_directories(berth-solver-bench PRIVATE ${generators})
target_link_libraries(berth-solver-bench PRIVATE BerthSolver)
