# The targets for other projects, under the names that find_package(Berth) gives.

add_executable(Berth::berth ALIAS berth)
add_library(Berth::Solver ALIAS BerthSolver)
add_library(Berth::Dma ALIAS BerthDma)

if(BERTH_WITH_MLIR)
  add_library(BerthPasses INTERFACE)
  target_link_libraries(BerthPasses INTERFACE BerthCompiler)
  add_library(Berth::Passes ALIAS BerthPasses)
endif()
