berth_mlir_layer(Pipeline
  SOURCES Budget.cpp Checkpoints.cpp
    Fit.cpp Flags.cpp LowerToLLVM.cpp Passes.cpp Pipeline.cpp Scratchpad.cpp
    SpaceSpellings.cpp
  USES Bufferize Emit Import Place Report Sequence Shrink SolverDriver Stage
    Tape Tosa Verify)
add_dependencies(BerthPipeline BerthDialectIncGen BerthPassesIncGen)
