// The batch is found even if it was folded into rows before the first buffer is
// made. The arena holds at most one item's 64 rows of 64 * 4 bytes.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes is not None and arena_bytes <= 64 * 64 * 4' < %t.json
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t.mlir
// CHECK: scf.for
// CHECK: linalg.matmul

func.func @f(%x: tensor<?x64x4xf32>, %u: tensor<64x4xf32>, %v: tensor<64x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x64x4xf32> into tensor<?x4xf32>
  %n = tensor.dim %rows, %c0 : tensor<?x4xf32>
  %t_empty = tensor.empty() : tensor<4x64xf32>
  %t = linalg.transpose ins(%u : tensor<64x4xf32>)
    outs(%t_empty : tensor<4x64xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty(%n) : tensor<?x64xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<?x64xf32>) -> tensor<?x64xf32>
  %a = linalg.matmul ins(%rows, %t : tensor<?x4xf32>, tensor<4x64xf32>)
    outs(%a_zeros : tensor<?x64xf32>) -> tensor<?x64xf32>
  %y_empty = tensor.empty(%n) : tensor<?x4xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %y = linalg.matmul ins(%a, %v : tensor<?x64xf32>, tensor<64x4xf32>)
    outs(%y_zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}
