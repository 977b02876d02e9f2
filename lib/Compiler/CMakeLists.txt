berth_mlir_layer(USES AffineStaging Boundary Bufferize Builders CodeGen Import Placement
  Plan Policy Report Sequences Shrink Support Tapes Tosa Verify)
