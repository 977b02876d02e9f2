berth_mlir_layer(Pipeline
  SOURCES LowerToLLVM.cpp Passes.cpp Pipeline.cpp
  USES Bufferize Emit Place Verify)
add_dependencies(BerthPipeline BerthPassesIncGen)
