// A constant is neither copied at run time nor folded into a larger constant. In
// each program the result is the only buffer, and there is one global, of the
// size that it had.

// RUN: split-file %s %t

//--- transpose.mlir
// RUN: berth run %t/transpose.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/transpose.mlir --implicit-check-not=memref.global --implicit-check-not=linalg.transpose < %t/out
// CHECK: memref.global "private" constant {{.*}} : memref<{{2x3|3x2}}xf32>
// CHECK: linalg.matmul
func.func @f(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %t_empty = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%w : tensor<2x3xf32>)
    outs(%t_empty : tensor<3x2xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x2xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  %y = linalg.matmul ins(%x, %t : tensor<4x3xf32>, tensor<3x2xf32>)
    outs(%y_zeros : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

//--- broadcast.mlir
// RUN: berth run %t/broadcast.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/broadcast.mlir --implicit-check-not=memref.global --implicit-check-not=linalg.broadcast < %t/out
// CHECK: memref.global "private" constant {{.*}} : memref<3xf32>
func.func @f(%x: tensor<64x3xf32>) -> tensor<64x3xf32> {
  %bias = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %rows_empty = tensor.empty() : tensor<64x3xf32>
  %rows = linalg.broadcast ins(%bias : tensor<3xf32>)
    outs(%rows_empty : tensor<64x3xf32>) dimensions = [0]
  %y = arith.addf %x, %rows : tensor<64x3xf32>
  return %y : tensor<64x3xf32>
}

//--- resource.mlir
// Reshaped, widened to four times the bytes, and transposed.
// RUN: berth run %t/resource.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/resource.mlir --implicit-check-not=memref.global --implicit-check-not=linalg.transpose --implicit-check-not=0x04 < %t/out
// CHECK: memref.global "private" constant {{.*}}xi8> = dense_resource<w>
// CHECK: linalg.matmul
// CHECK: w: "0x0400000001FE03FC05FA"
func.func @f(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %w = arith.constant dense_resource<w> : tensor<6xi8>
  %rows = tensor.expand_shape %w [[0, 1]] output_shape [2, 3] : tensor<6xi8> into tensor<2x3xi8>
  %wide = arith.sitofp %rows : tensor<2x3xi8> to tensor<2x3xf32>
  %t_empty = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%wide : tensor<2x3xf32>)
    outs(%t_empty : tensor<3x2xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x2xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  %y = linalg.matmul ins(%x, %t : tensor<4x3xf32>, tensor<3x2xf32>)
    outs(%y_zeros : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
{-# dialect_resources: { builtin: { w: "0x0400000001FE03FC05FA" } } #-}

//--- elided.mlir
// The weight's values are not needed.
// RUN: berth compile %t/elided.mlir -o %t/out --json - | %plan 'len(buffers) == 1'
// RUN: FileCheck %t/elided.mlir --implicit-check-not=memref.global --implicit-check-not=linalg.transpose < %t/out
// RUN: berth run %t/elided.mlir --fake-weights --check
// CHECK: memref.global "private" constant {{.*}} : memref<8x3x3x4xf32> = dense_resource
// CHECK: linalg.conv_2d_nhwc_hwcf
func.func @f(%x: tensor<1x6x6x4xf32>) -> tensor<1x4x4x8xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<8x3x3x4xf32>
  %t_empty = tensor.empty() : tensor<3x3x4x8xf32>
  %t = linalg.transpose ins(%w : tensor<8x3x3x4xf32>)
    outs(%t_empty : tensor<3x3x4x8xf32>) permutation = [1, 2, 3, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<1x4x4x8xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%x, %t : tensor<1x6x6x4xf32>, tensor<3x3x4x8xf32>)
    outs(%y_zeros : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
  return %y : tensor<1x4x4x8xf32>
}
