find_package(GTest REQUIRED)
include(GoogleTest)

# berth_unittest(<Layer> <files>...) tests one layer.
function(berth_unittest layer)
  add_executable(${layer}Tests ${ARGN})
  set_target_properties(${layer}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  target_link_libraries(${layer}Tests PRIVATE Berth${layer} GTest::gtest_main)
  gtest_discover_tests(${layer}Tests DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(Dma)
add_subdirectory(Solver)
if(BERTH_WITH_MLIR)
  add_subdirectory(Analysis)
  add_subdirectory(Boundary)
  add_subdirectory(Pipeline)
  add_subdirectory(Plan)
  add_subdirectory(Shrink)
endif()
