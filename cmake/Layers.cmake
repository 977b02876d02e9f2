# berth_layer([USES <layers>...] [LINKS <libraries>...])
#
# Makes a static library of the current folder and of the folders below it that
# are not layers themselves. lib/Conversion/Tapes is the layer `Tapes`, and the
# target BerthTapes. A layer may include the headers of those that it USES, and
# no others; `./dev lint` checks that.
#
# Parsing MLIR's headers is most of the cost of a source file, so the sources of
# one folder are compiled as one. Their file-local names must differ.
function(berth_layer)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  add_library(Berth${name} STATIC)
  set_target_properties(Berth${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    if(folder AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      continue()
    endif()
    target_sources(Berth${name} PRIVATE ${source})
    string(MAKE_C_IDENTIFIER ${name}${folder} group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()

  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE path)
  string(REGEX MATCH "^[a-z]+" root ${path})
  target_include_directories(Berth${name} PUBLIC ${PROJECT_SOURCE_DIR}/${root})
  list(TRANSFORM ARG_USES PREPEND Berth)
  target_link_libraries(Berth${name} PUBLIC ${ARG_USES} ${ARG_LINKS})
endfunction()
