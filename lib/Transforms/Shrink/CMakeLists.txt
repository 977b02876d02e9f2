berth_mlir_layer(USES Analysis BufferOpt Plan Schedule)
