cmake_minimum_required(VERSION 3.25)
project(Berth VERSION 0.1.0 LANGUAGES C CXX)

option(BERTH_WITH_MLIR "Build the compiler; without it, only the solver" ON)
option(BERTH_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BERTH_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -fno-exceptions)
if(BERTH_WERROR)
  add_compile_options(-Werror)
endif()

find_package(Threads REQUIRED)
include(cmake/Layers.cmake)

add_subdirectory(lib/Solver)

if(BERTH_TESTS)
  enable_testing()
  add_subdirectory(unittests)
endif()
