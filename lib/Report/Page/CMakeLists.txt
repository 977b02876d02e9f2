berth_layer(USES Solver Support)

# The files of web/ become two string constants: the page before its data, and
# after it. The scripts share one scope, in this order.
function(berth_embed_page output)
  set(scripts text.js model.js view.js axes.js map.js load.js tip.js chart.js
    panels.js table.js main.js)
  list(TRANSFORM scripts PREPEND web/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    web/page.html web/page.css ${scripts})

  set(script "")
  foreach(file ${scripts})
    file(READ ${file} text)
    string(APPEND script "\n${text}")
  endforeach()
  file(READ web/page.css style)
  file(READ web/page.html html)
  set(data ")page\";\nconstexpr std::string_view afterData = R\"page(")
  string(CONFIGURE "${html}" html @ONLY)
  file(CONFIGURE OUTPUT ${output} @ONLY
    CONTENT "constexpr std::string_view beforeData = R\"page(@html@)page\";\n")
endfunction()

berth_embed_page(Shell.inc)
target_include_directories(BerthPage PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
