berth_mlir_layer(USES Analysis Boundary Builders Dialect Options Support)
berth_embed(BerthSequences blockRoutinesText Runtime/Blocks.mlir)
berth_embed(BerthSequences sequenceRoutinesText Runtime/Sequences.mlir)
