# berth_program(USES <layers>...) makes the program that has the name of the
# current folder, from the sources in it. They are compiled as one.
function(berth_program)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  list(TRANSFORM ARG_USES PREPEND Berth)
  target_link_libraries(${name} PRIVATE ${ARG_USES})
endfunction()

add_subdirectory(Terminal)
add_subdirectory(berth)
if(NOT BERTH_WITH_MLIR)
  return()
endif()

add_subdirectory(berth-mlir)
add_subdirectory(berth-opt)
add_subdirectory(plugin)

add_custom_target(berth-tools DEPENDS berth berth-mlir berth-opt BerthPlugin)
