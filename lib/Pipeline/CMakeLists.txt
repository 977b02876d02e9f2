berth_mlir_layer(Pipeline
  SOURCES Flags.cpp LowerToLLVM.cpp Passes.cpp Pipeline.cpp
  USES Bufferize Emit Place Shrink Verify)
add_dependencies(BerthPipeline BerthPassesIncGen)
