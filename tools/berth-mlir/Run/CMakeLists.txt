berth_mlir_layer(USES Analysis Boundary Builders CodeGen Dialect Driver Plan Report Support Verify
  LINKS BerthDma)
# Its headers are included as "Run/X.h".
target_include_directories(BerthRun PUBLIC ..)
target_compile_definitions(BerthRun PRIVATE
  BERTH_MLIR_LIBRARY_DIR="${LLVM_LIBRARY_DIR}"
  BERTH_SHARED_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}")
