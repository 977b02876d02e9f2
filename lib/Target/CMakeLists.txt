berth_mlir_layer(USES Support)
