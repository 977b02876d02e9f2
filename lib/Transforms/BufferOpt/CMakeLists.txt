berth_mlir_layer(USES Analysis Builders Schedule Support)
