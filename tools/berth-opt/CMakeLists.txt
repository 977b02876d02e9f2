# The passes that print analyses and decisions. They register themselves.
file(GLOB printers CONFIGURE_DEPENDS Print*.cpp)
add_library(BerthPrintPasses OBJECT ${printers})
set_target_properties(BerthPrintPasses PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(BerthPrintPasses PRIVATE BerthCompiler)
target_precompile_headers(BerthPrintPasses REUSE_FROM BerthPrecompiled)

add_executable(berth-opt main.cpp)
target_link_libraries(berth-opt PRIVATE BerthCompiler BerthPrintPasses BerthTerminal)
