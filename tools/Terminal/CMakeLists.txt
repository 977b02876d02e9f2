berth_layer()
target_compile_definitions(BerthTerminal PRIVATE
  BERTH_DOCS_FROM_BIN="${BERTH_DOCS_FROM_BIN}")
