# The options of a pass can name C functions, whose callbacks Policy defines.
berth_mlir_layer(USES Analysis Builders Dialect Options LINKS BerthPolicy)
