berth_mlir_layer(USES Analysis Dialect Schedule)
