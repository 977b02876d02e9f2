// Stock MLIR starts a search for an extreme from a finite number. The bits of
// minus infinity are -8388608.

// RUN: split-file %s %t
// RUN: %stock_fails -8388608 %t/maximum.mlir "-8388609"
// RUN: berth run %t/maximum.mlir --check | grep -x -- -8388608
// RUN: %stock_fails -8388608 %t/pool.mlir "-8388609"
// RUN: berth run %t/pool.mlir --check | grep -x -- -8388608
// RUN: %stock_fails 1 %t/ignored.mlir "0"
// RUN: berth run %t/ignored.mlir --check | grep -x -- 1
// RUN: %stock_fails 1 %t/argmax.mlir "0"
// RUN: berth run %t/argmax.mlir --check | grep -x -- 1

//--- maximum.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<0xFF800000> : tensor<2xf32>
  %y = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<1xf32>
  %r = arith.bitcast %e : f32 to i32
  return %r : i32
}

//--- pool.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<0xFF800000> : tensor<1x1x2x1xf32>
  %y = tosa.max_pool2d %x
      {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x1x1x1xf32>
  %r = arith.bitcast %e : f32 to i32
  return %r : i32
}

//--- ignored.mlir
// A window of nothing but NaN gives NaN, even where NaN is ignored.
func.func @main() -> i32 {
  %x = arith.constant dense<0x7FC00000> : tensor<1x1x2x1xf32>
  %y = tosa.max_pool2d %x
      {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
       nan_mode = IGNORE}
      : (tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x1x1x1xf32>
  %nan = arith.cmpf uno, %e, %e : f32
  %r = arith.extui %nan : i1 to i32
  return %r : i32
}

//--- argmax.mlir
// The least finite number beats minus infinity.
func.func @main() -> i32 {
  %x = arith.constant dense<[0xFF800000, 0xFF7FFFFF]> : tensor<2xf32>
  %y = tosa.argmax %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<i32>
  %e = tensor.extract %y[] : tensor<i32>
  return %e : i32
}
