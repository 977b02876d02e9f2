// 200 is the larger of the two, though its top bit is set.

// RUN: %stock_fails 200 %s
// RUN: %returns 200 %s

func.func @main() -> i32 {
  %a = arith.constant dense<[200, 1]> : tensor<2xui8>
  %b = arith.constant dense<[100, 2]> : tensor<2xui8>
  %m = tosa.maximum %a, %b : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  %y = tosa.cast %m : (tensor<2xui8>) -> tensor<2xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi32>
  return %e : i32
}
