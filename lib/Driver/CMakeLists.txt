berth_mlir_layer(USES Boundary CodeGen Compiler Dialect Options Plan Policy Report Support Tosa)
