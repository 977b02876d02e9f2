berth_mlir_layer(USES Boundary CodeGen Compiler Dialect Placement Plan Policy Report Run
  Terminal Tosa)
