berth_mlir_layer(USES Analysis Schedule Support)
