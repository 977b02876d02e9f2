// Stock MLIR relies on a result type that has just the dynamic sizes which its
// operands imply.

// RUN: split-file %s %t
// RUN: %stock_fails 6 %t/transpose.mlir
// RUN: berth run %t/transpose.mlir --check | grep -x -- 6
// RUN: %stock_fails 2 %t/channels.mlir "1"
// RUN: berth run %t/channels.mlir --check | grep -x -- 2
// RUN: %stock_fails 2 %t/gather.mlir
// RUN: berth run %t/gather.mlir --check | grep -x -- 2
// RUN: %stock_fails 5 %t/pool.mlir
// RUN: berth run %t/pool.mlir --check | grep -x -- 5
// RUN: %stock_fails 3 %t/fft.mlir
// RUN: berth run %t/fft.mlir --check | grep -x -- 3
// RUN: %stock_fails 3 %t/unranked.mlir
// RUN: berth run %t/unranked.mlir --check | grep -x -- 3

//--- transpose.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %y = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<?x?xi32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.extract %y[%c2, %c1] : tensor<?x?xi32>
  return %e : i32
}

//--- channels.mlir
// The input has one channel, and the result has two.
func.func @main() -> i32 {
  %x = arith.constant dense<1.0> : tensor<1x1x1x1xf32>
  %w = arith.constant dense<[[[[2.0]]], [[[3.0]]]]> : tensor<2x1x1x1xf32>
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %y = tosa.conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>,
       dilation = array<i64: 1, 1>}
      : (tensor<1x1x1x1xf32>, tensor<2x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x?xf32>
  %c3 = arith.constant 3 : index
  %size = tensor.dim %y, %c3 : tensor<1x1x1x?xf32>
  %r = arith.index_cast %size : index to i32
  return %r : i32
}

//--- gather.mlir
// The result has the two channels of the values.
func.func private @f(%x: tensor<?x?x?xi32>) -> i32 {
  %rows = arith.constant dense<0> : tensor<1x1xi32>
  %y = tosa.gather %x, %rows : (tensor<?x?x?xi32>, tensor<1x1xi32>) -> tensor<1x1x?xi32>
  %c2 = arith.constant 2 : index
  %size = tensor.dim %y, %c2 : tensor<1x1x?xi32>
  %r = arith.index_cast %size : index to i32
  return %r : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[[7, 8]]]> : tensor<1x1x2xi32>
  %x = tensor.cast %xs : tensor<1x1x2xi32> to tensor<?x?x?xi32>
  %r = call @f(%x) : (tensor<?x?x?xi32>) -> i32
  return %r : i32
}

//--- pool.mlir
func.func private @f(%x: tensor<?x1x2x1xf32>) -> i32 {
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %y = tosa.avg_pool2d %x, %zero, %zero
      {acc_type = f32,
       kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<?x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0, %c0] : tensor<1x1x1x1xf32>
  %r = arith.fptosi %e : f32 to i32
  return %r : i32
}
func.func @main() -> i32 {
  %xs = arith.constant dense<[[[[2.0], [8.0]]]]> : tensor<1x1x2x1xf32>
  %x = tensor.cast %xs : tensor<1x1x2x1xf32> to tensor<?x1x2x1xf32>
  %r = call @f(%x) : (tensor<?x1x2x1xf32>) -> i32
  return %r : i32
}

//--- fft.mlir
// The transform of one element is that element.
func.func private @f(%real: tensor<?x1x1xf32>) -> i32 {
  %imaginary = arith.constant dense<4.0> : tensor<1x1x1xf32>
  %y, %z = tosa.fft2d %real, %imaginary {inverse = false}
      : (tensor<?x1x1xf32>, tensor<1x1x1xf32>) -> (tensor<1x1x1xf32>, tensor<1x1x1xf32>)
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0, %c0, %c0] : tensor<1x1x1xf32>
  %r = arith.fptosi %e : f32 to i32
  return %r : i32
}
func.func @main() -> i32 {
  %reals = arith.constant dense<3.0> : tensor<1x1x1xf32>
  %real = tensor.cast %reals : tensor<1x1x1xf32> to tensor<?x1x1xf32>
  %r = call @f(%real) : (tensor<?x1x1xf32>) -> i32
  return %r : i32
}

//--- unranked.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %u = tosa.reverse %x {axis = 0 : i32} : (tensor<3xi32>) -> tensor<*xi32>
  %y = tensor.cast %u : tensor<*xi32> to tensor<3xi32>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<3xi32>
  return %e : i32
}
