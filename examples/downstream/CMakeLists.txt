# A compiler that uses an installed Berth. docs/integrating.md explains it.

cmake_minimum_required(VERSION 3.25)
project(Acme LANGUAGES C CXX)

find_package(Berth 0.1 REQUIRED COMPONENTS Passes)

add_executable(acme-compile main.cpp)
target_link_libraries(acme-compile PRIVATE Berth::Passes)

add_custom_command(OUTPUT planned.mlir
  COMMAND acme-compile ${PROJECT_SOURCE_DIR}/program.mlir planned.mlir
  DEPENDS acme-compile program.mlir VERBATIM)
add_custom_target(planned ALL DEPENDS planned.mlir)

enable_testing()
add_test(NAME runs COMMAND Berth::berth run planned.mlir)
set_tests_properties(runs PROPERTIES PASS_REGULAR_EXPRESSION "(^|\n)8140\n")
