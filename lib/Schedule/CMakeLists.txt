berth_mlir_layer(USES Analysis Builders Plan Support Target)
