berth_mlir_layer(USES Dialect)
