add_executable(berth main.cpp)
target_compile_definitions(berth PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(berth PRIVATE BerthSolverDriver BerthTerminal)
