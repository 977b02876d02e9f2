# Builds the example of docs/library.md, from the file that MAIN names.

cmake_minimum_required(VERSION 3.25)
project(Planner LANGUAGES C CXX)

find_package(Berth 0.1 REQUIRED COMPONENTS Compiler)
add_executable(planner ${MAIN})
target_link_libraries(planner PRIVATE Berth::Compiler)
