find_package(GTest REQUIRED)
include(GoogleTest)

# berth_unittest(<Layer>) tests one layer with the sources of the current folder.
function(berth_unittest layer)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${layer}Tests ${sources})
  set_target_properties(${layer}Tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  target_link_libraries(${layer}Tests PRIVATE Berth${layer} GTest::gtest_main)
  get_target_property(precompiled Berth${layer} PRECOMPILE_HEADERS_REUSE_FROM)
  if(precompiled)
    target_precompile_headers(${layer}Tests REUSE_FROM ${precompiled})
    # The headers were precompiled for a library, and the flags must agree.
    target_compile_options(${layer}Tests PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endif()
  gtest_discover_tests(${layer}Tests DISCOVERY_MODE PRE_TEST)
endfunction()

# Each folder has the name of a layer. Those that need MLIR may not be built.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  if(TARGET Berth${folder})
    add_subdirectory(${folder})
  endif()
endforeach()
