berth_mlir_layer(USES Analysis Boundary Builders Dialect Options Sequences Support Target)
berth_embed(BerthTapes chunkRoutinesText Runtime/Chunks.mlir)
berth_embed(BerthTapes keeperRoutinesText Runtime/Keepers.mlir)
