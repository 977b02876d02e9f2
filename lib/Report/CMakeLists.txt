berth_mlir_layer(USES Csv Page Plan Support)
