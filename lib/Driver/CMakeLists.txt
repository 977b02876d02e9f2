berth_mlir_layer(USES Boundary CodeGen Compiler Dialect Plan Policy Report Support Tosa)
