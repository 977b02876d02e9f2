berth_mlir_layer(Tosa
  SOURCES ControlFlow.cpp Convolutions.cpp Elementwise.cpp Folds.cpp
    Inference.cpp Parameters.cpp Quantized.cpp Reductions.cpp Sampling.cpp
    Tosa.cpp Writer.cpp)
