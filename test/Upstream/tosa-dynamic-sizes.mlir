// Stock MLIR takes few dynamic sizes but the batch.

// RUN: split-file %s %t
// RUN: %stock_fails 6 %t/weights.mlir "failed to legalize"
// RUN: berth run %t/weights.mlir --check | grep -x -- 6
// RUN: %stock_fails 5 %t/pool.mlir
// RUN: berth run %t/pool.mlir --check | grep -x -- 5
// RUN: %stock_fails 8 %t/resize.mlir "failed to legalize"
// RUN: berth run %t/resize.mlir --check | grep -x -- 8
// RUN: %stock_fails 4 %t/slice.mlir "size mismatch"
// RUN: berth run %t/slice.mlir --check | grep -x -- 4
// RUN: %stock_fails 3 %t/tile.mlir
// RUN: berth run %t/tile.mlir --check | grep -x -- 3

//--- weights.mlir
func.func private @f(%w: tensor<?x1x1x1xf32>) -> i32 {
  %x = arith.constant dense<2.0> : tensor<1x1x1x1xf32>
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %y = tosa.conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
       dilation = array<i64: 1, 1>}
      : (tensor<1x1x1x1xf32>, tensor<?x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x?xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x1x1x?xf32>
  %r = arith.fptosi %e : f32 to i32
  return %r : i32
}
func.func @main() -> i32 {
  %ws = arith.constant dense<3.0> : tensor<1x1x1x1xf32>
  %w = tensor.cast %ws : tensor<1x1x1x1xf32> to tensor<?x1x1x1xf32>
  %r = call @f(%w) : (tensor<?x1x1x1xf32>) -> i32
  return %r : i32
}

//--- pool.mlir
func.func private @f(%x: tensor<1x1x2x?xf32>) -> i32 {
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %y = tosa.avg_pool2d %x, %zero, %zero
      {acc_type = f32,
       kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x1x2x?xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x?xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x1x1x?xf32>
  %r = arith.fptosi %e : f32 to i32
  return %r : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[[[2.0], [8.0]]]]> : tensor<1x1x2x1xf32>
  %x = tensor.cast %xs : tensor<1x1x2x1xf32> to tensor<1x1x2x?xf32>
  %r = call @f(%x) : (tensor<1x1x2x?xf32>) -> i32
  return %r : i32
}

//--- resize.mlir
func.func private @f(%x: tensor<1x1x?x1xi8>) -> i32 {
  %scale = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %x, %scale, %none, %none
      {mode = NEAREST_NEIGHBOR}
      : (tensor<1x1x?x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x?x1xi8>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c0, %c0, %c1, %c0] : tensor<1x1x?x1xi8>
  %r = arith.extsi %e : i8 to i32
  return %r : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[[[2], [8]]]]> : tensor<1x1x2x1xi8>
  %x = tensor.cast %xs : tensor<1x1x2x1xi8> to tensor<1x1x?x1xi8>
  %r = call @f(%x) : (tensor<1x1x?x1xi8>) -> i32
  return %r : i32
}

//--- slice.mlir
func.func private @f(%x: tensor<?x?xi32>) -> i32 {
  %start = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.slice %x, %start, %size
      : (tensor<?x?xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x?xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0] : tensor<?x?xi32>
  return %e : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %x = tensor.cast %xs : tensor<2x2xi32> to tensor<?x?xi32>
  %r = call @f(%x) : (tensor<?x?xi32>) -> i32
  return %r : i32
}

//--- tile.mlir
func.func private @f(%x: tensor<?x?xi32>) -> i32 {
  %times = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.tile %x, %times : (tensor<?x?xi32>, !tosa.shape<2>) -> tensor<?x?xi32>
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %e = tensor.extract %y[%c3, %c2] : tensor<?x?xi32>
  return %e : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %x = tensor.cast %xs : tensor<2x2xi32> to tensor<?x?xi32>
  %r = call @f(%x) : (tensor<?x?xi32>) -> i32
  return %r : i32
}
