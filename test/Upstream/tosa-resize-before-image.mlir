// The first output lies a quarter of a pixel before the image, so it is the
// first pixel, times the numerators 4 and 1. Stock MLIR extrapolates from the
// second.

// RUN: %stock_fails 40 %s
// RUN: %returns 40 %s

func.func @main() -> i32 {
  %x = arith.constant dense<[[[[10]], [[50]]]]> : tensor<1x2x1x1xi8>
  %scale = tosa.const_shape {values = dense<[4, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %x, %scale, %offset, %border
      {mode = BILINEAR}
      : (tensor<1x2x1x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x1x1xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x4x1x1xi32>
  return %e : i32
}
