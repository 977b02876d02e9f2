// Each item's matrix is multiplied by itself, so only the batch can be tiled. The
// 16 matrices take 4096 bytes each, and at no cost only a few exist at a time.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 2 * 4096' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for

func.func @f(%x: tensor<16x32x8xf32>, %w: tensor<16x8x32xf32>) -> tensor<16x32x32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<16x32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<16x32x32xf32>) -> tensor<16x32x32xf32>
  %a = linalg.batch_matmul ins(%x, %w : tensor<16x32x8xf32>, tensor<16x8x32xf32>)
    outs(%a_zeros : tensor<16x32x32xf32>) -> tensor<16x32x32xf32>
  %y_empty = tensor.empty() : tensor<16x32x32xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<16x32x32xf32>) -> tensor<16x32x32xf32>
  %y = linalg.batch_matmul ins(%a, %a : tensor<16x32x32xf32>, tensor<16x32x32xf32>)
    outs(%y_zeros : tensor<16x32x32xf32>) -> tensor<16x32x32xf32>
  return %y : tensor<16x32x32xf32>
}
