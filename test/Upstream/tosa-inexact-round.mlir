// Stock MLIR refuses this rounding mode. 20 * 48 / 64 needs no rounding.

// RUN: %stock_fails 15 %s "failed to legalize"
// RUN: %returns 15 %s

func.func @main() -> i32 {
  %x = arith.constant dense<[20, 1]> : tensor<2xi32>
  %by = arith.constant dense<48> : tensor<1xi32>
  %shift = arith.constant dense<6> : tensor<1xi8>
  %zero = arith.constant dense<0> : tensor<1xi32>
  %y = tosa.rescale %x, %by, %shift, %zero, %zero
      {scale32 = true, rounding_mode = INEXACT_ROUND, per_channel = false,
       input_unsigned = false, output_unsigned = false}
      : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi32>
  return %e : i32
}
