// Stock MLIR folds an op on splats into a constant of a dynamic size.

// RUN: %stock_fails 5 %s
// RUN: %returns 5 %s

func.func @main() -> i32 {
  %a = arith.constant dense<5> : tensor<3xi8>
  %y = tosa.cast %a : (tensor<3xi8>) -> tensor<?xi32>
  %c2 = arith.constant 2 : index
  %e = tensor.extract %y[%c2] : tensor<?xi32>
  return %e : i32
}
