berth_mlir_layer(Tosa
  SOURCES ControlFlow.cpp Convolutions.cpp Elementwise.cpp Folds.cpp
    Inference.cpp Parameters.cpp QuantizingCasts.cpp Reductions.cpp
    Sampling.cpp StorageTypes.cpp Tosa.cpp Writer.cpp)
