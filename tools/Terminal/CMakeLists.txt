berth_layer(USES Support)
target_compile_definitions(BerthTerminal PRIVATE
  BERTH_VERSION="${PROJECT_VERSION}" BERTH_DOCS_FROM_BIN="${BERTH_DOCS_FROM_BIN}")
