add_subdirectory(Terminal)
add_subdirectory(SolverDriver)
add_subdirectory(berth)
if(NOT BERTH_WITH_MLIR)
  return()
endif()

add_subdirectory(Run)
add_subdirectory(Driver)
add_subdirectory(berth-opt)

add_executable(berth-mlir berth-mlir.cpp)
target_link_libraries(berth-mlir PRIVATE BerthDriver)

add_library(BerthPluginPasses MODULE plugin-passes.cpp)
target_link_libraries(BerthPluginPasses PRIVATE BerthCompiler)

add_library(BerthPlugin MODULE plugin.cpp)
target_compile_definitions(BerthPlugin PRIVATE BERTH_VERSION="${PROJECT_VERSION}"
  BERTH_MLIR_LIBRARY="$<TARGET_SONAME_FILE_NAME:MLIR>"
  BERTH_PLUGIN_PASSES="$<TARGET_FILE_NAME:BerthPluginPasses>")
target_link_libraries(BerthPlugin PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(BerthPlugin BerthPluginPasses)
set_target_properties(BerthPlugin BerthPluginPasses PROPERTIES PREFIX "")

add_custom_target(berth-tools DEPENDS berth berth-mlir berth-opt BerthPlugin)
