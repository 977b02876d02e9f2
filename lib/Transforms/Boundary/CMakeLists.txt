berth_mlir_layer(USES Analysis Builders Dialect Options)
