// Stock MLIR folds ops to other values than they compute.

// RUN: split-file %s %t
// RUN: %stock_fails -2147483648 %t/times-zero.mlir "0"
// RUN: berth run %t/times-zero.mlir --check | grep -x -- -2147483648
// RUN: %stock_fails 0 %t/plus-zero.mlir "-2147483648"
// RUN: berth run %t/plus-zero.mlir --check | grep -x -- 0
// RUN: %stock_fails -127 %t/negate-twice.mlir "-128"
// RUN: berth run %t/negate-twice.mlir --check | grep -x -- -127
// RUN: %stock_fails 1 %t/cast-half.mlir "0"
// RUN: berth run %t/cast-half.mlir --check | grep -x -- 1
// RUN: %stock_fails 1 %t/cast-true.mlir "-1"
// RUN: berth run %t/cast-true.mlir --check | grep -x -- 1

//--- times-zero.mlir
// -3 * 0 is -0, which has only the sign bit.
func.func @main() -> i32 {
  %x = arith.constant dense<[-3.0, 1.0]> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %shift = arith.constant dense<0> : tensor<1xi8>
  %y = tosa.mul %x, %zero, %shift : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xf32>
  %r = arith.bitcast %e : f32 to i32
  return %r : i32
}

//--- plus-zero.mlir
// -0 + 0 is +0.
func.func @main() -> i32 {
  %x = arith.constant dense<[-0.0, 1.0]> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %y = tosa.add %x, %zero : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xf32>
  %r = arith.bitcast %e : f32 to i32
  return %r : i32
}

//--- negate-twice.mlir
// The first negation saturates.
func.func @main() -> i32 {
  %x = arith.constant dense<[-128, 1]> : tensor<2xi8>
  %zero = arith.constant dense<0> : tensor<1xi8>
  %n = tosa.negate %x, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %y = tosa.negate %n, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi8>
  %r = arith.extsi %e : i8 to i32
  return %r : i32
}

//--- cast-half.mlir
// Only zero is false.
func.func @main() -> i32 {
  %x = arith.constant dense<0.5> : tensor<2xf32>
  %b = tosa.cast %x : (tensor<2xf32>) -> tensor<2xi1>
  %y = tosa.cast %b : (tensor<2xi1>) -> tensor<2xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi32>
  return %e : i32
}

//--- cast-true.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<true> : tensor<2xi1>
  %y = tosa.cast %x : (tensor<2xi1>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xf32>
  %r = arith.fptosi %e : f32 to i32
  return %r : i32
}
