add_library(BerthPluginPasses MODULE Passes.cpp)
target_link_libraries(BerthPluginPasses PRIVATE BerthCompiler)

add_library(BerthPlugin MODULE Loader.cpp)
target_compile_definitions(BerthPlugin PRIVATE BERTH_VERSION="${PROJECT_VERSION}"
  BERTH_MLIR_LIBRARY="$<TARGET_SONAME_FILE_NAME:MLIR>"
  BERTH_PLUGIN_PASSES="$<TARGET_FILE_NAME:BerthPluginPasses>")
target_link_libraries(BerthPlugin PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(BerthPlugin BerthPluginPasses)
set_target_properties(BerthPlugin BerthPluginPasses PROPERTIES PREFIX "")
