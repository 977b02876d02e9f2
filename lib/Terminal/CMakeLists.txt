berth_layer(Terminal
  SOURCES Label.cpp Installation.cpp Paths.cpp StagedFiles.cpp Suggestion.cpp)
set_property(SOURCE Installation.cpp PROPERTY COMPILE_DEFINITIONS
  BERTH_DOCS_FROM_BIN="${BERTH_DOCS_FROM_BIN}")
