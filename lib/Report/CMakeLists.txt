berth_mlir_layer(USES CodeGen Csv Page Plan Support Verify)
