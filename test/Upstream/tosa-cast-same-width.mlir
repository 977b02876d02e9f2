// Stock MLIR truncates an f16 to a bf16, which is invalid.

// RUN: %stock_fails -6 %s "cast incompatible"
// RUN: %returns -6 %s

func.func @main() -> i32 {
  %x = arith.constant dense<[-6.0, 1.0]> : tensor<2xf16>
  %y = tosa.cast %x : (tensor<2xf16>) -> tensor<2xbf16>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xbf16>
  %r = arith.fptosi %e : bf16 to i32
  return %r : i32
}
