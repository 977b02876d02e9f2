berth_mlir_layer(USES Analysis Boundary BufferOpt Dialect Options Plan Schedule)
