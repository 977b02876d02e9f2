cmake_minimum_required(VERSION 3.25)
project(Berth VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Gives an MLIR program its memory at compile time")

option(BERTH_WITH_MLIR "Build the compiler; without it, only the solver" ON)
option(BERTH_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BERTH_INSTALL "Make the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(BERTH_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Assertions and the traces of `--debug-only` stay in every build type.
add_compile_options(-Wall -Wextra -fno-exceptions -UNDEBUG)
if(BERTH_WERROR)
  add_compile_options(-Werror)
endif()

find_package(Threads REQUIRED)
include(cmake/Layers.cmake)
include(cmake/Folders.cmake)

# As a part of another project, build only what that project links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT BERTH_INSTALL AND NOT BERTH_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(runtime)
if(BERTH_WITH_MLIR)
  include(cmake/MLIR.cmake)
  add_subdirectory(include/berth)
endif()
add_subdirectory(lib)
add_subdirectory(tools)

include(cmake/PublicTargets.cmake)
if(BERTH_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Debian.cmake)
  endif()
endif()

if(BERTH_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  add_subdirectory(python/berth_dev/bench/solver)
  if(BERTH_WITH_MLIR)
    add_subdirectory(test)
  endif()
endif()
