// The scores of 4 heads take 128 * 128 * 4 bytes each, and a row of them 512.

// At no cost, less than one head's scores exist at a time.
// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes < 128 * 128 * 4' 'added_work == 0' < %t.json
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t.mlir
// Four rows are enough.
// RUN: berth run %s --budget 2KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 4 * 512' 'added_work == 0' < %t.json
// CHECK: scf.for

func.func @f(%q: tensor<4x128x8xf32>, %k: tensor<4x128x8xf32>, %v: tensor<4x128x8xf32>)
    -> tensor<4x128x8xf32> {
  %keys_empty = tensor.empty() : tensor<4x8x128xf32>
  %keys = linalg.transpose ins(%k : tensor<4x128x8xf32>)
    outs(%keys_empty : tensor<4x8x128xf32>) permutation = [0, 2, 1]
  %zero = arith.constant 0.0 : f32
  %scores_empty = tensor.empty() : tensor<4x128x128xf32>
  %scores_zeros = linalg.fill ins(%zero : f32)
    outs(%scores_empty : tensor<4x128x128xf32>) -> tensor<4x128x128xf32>
  %scores = linalg.batch_matmul ins(%q, %keys : tensor<4x128x8xf32>, tensor<4x8x128xf32>)
    outs(%scores_zeros : tensor<4x128x128xf32>) -> tensor<4x128x128xf32>
  %weights_empty = tensor.empty() : tensor<4x128x128xf32>
  %weights = linalg.softmax dimension(2) ins(%scores : tensor<4x128x128xf32>)
    outs(%weights_empty : tensor<4x128x128xf32>) -> tensor<4x128x128xf32>
  %y_empty = tensor.empty() : tensor<4x128x8xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<4x128x8xf32>) -> tensor<4x128x8xf32>
  %y = linalg.batch_matmul ins(%weights, %v : tensor<4x128x128xf32>, tensor<4x128x8xf32>)
    outs(%y_zeros : tensor<4x128x8xf32>) -> tensor<4x128x8xf32>
  return %y : tensor<4x128x8xf32>
}
