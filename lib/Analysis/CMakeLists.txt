berth_mlir_layer(USES Dialect)
# LLVM's IntervalTree calls stable_sort, in which libstdc++ 12 uses what it has
# itself deprecated.
target_compile_options(BerthAnalysis PRIVATE -Wno-deprecated-declarations)
