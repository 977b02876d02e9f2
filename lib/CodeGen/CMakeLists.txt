berth_mlir_layer(USES Analysis Boundary Builders Dialect Options Plan Target)
