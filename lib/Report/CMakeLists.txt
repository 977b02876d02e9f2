berth_mlir_layer(USES CodeGen Csv Options Page Plan Support Verify)
