// Softmax works in the buffer of its operand, which here is the result. Beside it
// there are at most a maximum and a sum for each of the 32 rows.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 2 * 32 * 4' 'added_work == 0' < %t.json
// RUN: %plan 'sum(b.bytes >= result_bytes for b in buffers) == 1' < %t.json

func.func @f(%x: tensor<32x8xf32>, %w: tensor<8x64xf32>) -> tensor<32x64xf32> {
  %zero = arith.constant 0.0 : f32
  %scores_empty = tensor.empty() : tensor<32x64xf32>
  %scores_zeros = linalg.fill ins(%zero : f32)
    outs(%scores_empty : tensor<32x64xf32>) -> tensor<32x64xf32>
  %scores = linalg.matmul ins(%x, %w : tensor<32x8xf32>, tensor<8x64xf32>)
    outs(%scores_zeros : tensor<32x64xf32>) -> tensor<32x64xf32>
  %y_empty = tensor.empty() : tensor<32x64xf32>
  %y = linalg.softmax dimension(1) ins(%scores : tensor<32x64xf32>)
    outs(%y_empty : tensor<32x64xf32>) -> tensor<32x64xf32>
  return %y : tensor<32x64xf32>
}
