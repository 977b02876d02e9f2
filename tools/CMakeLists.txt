add_executable(berth-mlir berth-mlir.cpp)
target_link_libraries(berth-mlir PRIVATE BerthDriver)

add_executable(berth-opt berth-opt.cpp)
target_compile_definitions(berth-opt PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(berth-opt PRIVATE BerthPipeline BerthTerminal)

add_library(BerthPlugin MODULE plugin.cpp)
set_target_properties(BerthPlugin PROPERTIES PREFIX "")
target_compile_definitions(BerthPlugin PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(BerthPlugin PRIVATE BerthPipeline)

add_custom_target(berth-tools DEPENDS berth berth-mlir berth-opt BerthPlugin)
