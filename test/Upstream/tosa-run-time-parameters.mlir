// Stock MLIR needs zero points and shifts to be constants.

// RUN: split-file %s %t
// RUN: %stock_fails 11 %t/matmul.mlir "failed to legalize"
// RUN: berth run %t/matmul.mlir --check | grep -x -- 11
// RUN: %stock_fails 15 %t/rescale.mlir
// RUN: berth run %t/rescale.mlir --check | grep -x -- 15
// RUN: %stock_fails 8 %t/mul.mlir
// RUN: berth run %t/mul.mlir --check | grep -x -- 8

//--- matmul.mlir
// (3 - 1) * (2 - 1) + (4 - 1) * (4 - 1)
func.func private @f(%zero: tensor<1xi8>) -> i32 {
  %a = arith.constant dense<[[[3, 4]]]> : tensor<1x1x2xi8>
  %b = arith.constant dense<[[[2], [4]]]> : tensor<1x2x1xi8>
  %y = tosa.matmul %a, %b, %zero, %zero
      : (tensor<1x1x2xi8>, tensor<1x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0] : tensor<1x1x1xi32>
  return %e : i32
}
func.func @main() -> i32 {
  %zero = arith.constant dense<1> : tensor<1xi8>
  %r = call @f(%zero) : (tensor<1xi8>) -> i32
  return %r : i32
}

//--- rescale.mlir
// The second channel is 20 * 48 / 64.
func.func private @f(%by: tensor<2xi32>) -> i32 {
  %x = arith.constant dense<[10, 20]> : tensor<2xi32>
  %shift = arith.constant dense<[7, 6]> : tensor<2xi8>
  %zero = arith.constant dense<0> : tensor<1xi32>
  %y = tosa.rescale %x, %by, %shift, %zero, %zero
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true,
       input_unsigned = false, output_unsigned = false}
      : (tensor<2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c1] : tensor<2xi32>
  return %e : i32
}
func.func @main() -> i32 {
  %by = arith.constant dense<[16, 48]> : tensor<2xi32>
  %r = call @f(%by) : (tensor<2xi32>) -> i32
  return %r : i32
}

//--- mul.mlir
// 5 * 3 / 2, rounded up.
func.func private @f(%shift: tensor<1xi8>) -> i32 {
  %a = arith.constant dense<[[[1, 5]]]> : tensor<1x1x2xi32>
  %b = arith.constant dense<[[[2, 3]]]> : tensor<1x1x2xi32>
  %y = tosa.mul %a, %b, %shift
      : (tensor<1x1x2xi32>, tensor<1x1x2xi32>, tensor<1xi8>) -> tensor<1x1x2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c0, %c0, %c1] : tensor<1x1x2xi32>
  return %e : i32
}
func.func @main() -> i32 {
  %shift = arith.constant dense<1> : tensor<1xi8>
  %r = call @f(%shift) : (tensor<1xi8>) -> i32
  return %r : i32
}
