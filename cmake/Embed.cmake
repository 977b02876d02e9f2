# berth_embed(<target> <name> <files>...)
#
# Makes the text of <files>, one after another, a C++ string constant. A source
# of <target> that includes "<name>.inc" gets `constexpr std::string_view <name>`.
function(berth_embed target name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT embedded/${name}.inc @ONLY CONTENT
    "#include <string_view>\nconstexpr std::string_view @name@ = R\"embedded(@text@)embedded\";\n")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
