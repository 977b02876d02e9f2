berth_mlir_layer(USES Boundary Builders CodeGen Dialect Dma Plan Policy Verify)
target_compile_definitions(BerthRun PRIVATE
  BERTH_MLIR_LIBRARY_DIR="${LLVM_LIBRARY_DIR}"
  BERTH_SHARED_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}")
