berth_mlir_layer(USES Builders Dialect Options)
