berth_mlir_layer(USES AffineStaging Boundary Bufferize Builders CodeGen Dialect Import
  Options Placement Plan Schedule Sequences Shrink Support Tapes Verify
  LINKS BerthPolicy BerthTosa)
