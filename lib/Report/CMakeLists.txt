berth_mlir_layer(USES Builders CodeGen Csv Page Plan Support Verify)
