# berth_layer(<Name> SOURCES <files>... [USES <layers>...] [LINKS <libraries>...])
#
# Makes the static library Berth<Name> from the folder lib/<Name>. A layer's
# headers are included as "<Name>/File.h", and only by the layers that list it
# under USES: each layer has an include root of its own, holding one link to its
# folder, so an arrow that the architecture forbids does not compile.
function(berth_layer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES;LINKS" ${ARGN})
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
  list(TRANSFORM ARG_USES PREPEND Berth)
  add_library(Berth${name} STATIC ${ARG_SOURCES})
  target_include_directories(Berth${name} PUBLIC ${root})
  target_link_libraries(Berth${name} PUBLIC ${ARG_USES} ${ARG_LINKS})
endfunction()
