// TOSA needs no lowering first. [1, 2] times [[3, 4], [5, 6]] is [13, 16]; less
// 14 and clamped at zero it is [0, 2], whose sum is 2.

// RUN: %returns 2 %s
// RUN: berth-opt --berth-bufferize %s | FileCheck %s --implicit-check-not=tosa. --implicit-check-not=tensor
// CHECK: linalg.batch_matmul {{.*}}memref<1x1x2xf32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %x = "tosa.const"() <{values = dense<[[[1.0, 2.0]]]> : tensor<1x1x2xf32>}> : () -> tensor<1x1x2xf32>
  %w = "tosa.const"() <{values = dense<[[[3.0, 4.0], [5.0, 6.0]]]> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %bias = "tosa.const"() <{values = dense<14.0> : tensor<1x1x1xf32>}> : () -> tensor<1x1x1xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %product = tosa.matmul %x, %w, %zero, %zero
      : (tensor<1x1x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2xf32>
  %less = tosa.sub %product, %bias : (tensor<1x1x2xf32>, tensor<1x1x1xf32>) -> tensor<1x1x2xf32>
  %relu = tosa.clamp %less {min_val = 0.0 : f32, max_val = 100.0 : f32} : (tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  %sum = tosa.reduce_sum %relu {axis = 2 : i32} : (tensor<1x1x2xf32>) -> tensor<1x1x1xf32>
  %value = tensor.extract %sum[%c0, %c0, %c0] : tensor<1x1x1xf32>
  %result = arith.fptosi %value : f32 to i32
  return %result : i32
}
