berth_mlir_layer()
