# A project that wants the solver alone: fetched from the source that FROM gives
# in FetchContent's terms, or else from an installed copy.

cmake_minimum_required(VERSION 3.25)
project(Packer LANGUAGES CXX)

if(FROM)
  include(FetchContent)
  set(BERTH_WITH_MLIR OFF)
  FetchContent_Declare(Berth ${FROM})
  FetchContent_MakeAvailable(Berth)
else()
  find_package(Berth 0.1 REQUIRED COMPONENTS Solver)
endif()

add_executable(packer packer.cpp)
target_link_libraries(packer PRIVATE Berth::Solver)
