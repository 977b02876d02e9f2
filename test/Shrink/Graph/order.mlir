// Three branches each make a matrix of 4096 bytes and reduce it to a vector of
// 128. As written, all three matrices are live at once. Finishing one branch
// before the next leaves one, and at most four vectors.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 4096 + 4 * 128' 'saved_bytes.order >= 2 * 4096 - 4 * 128' < %t.json

func.func @f(%p: tensor<32x32xf32>, %q: tensor<32x32xf32>, %x: tensor<32xf32>) -> tensor<32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%p, %p : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b = linalg.matmul ins(%p, %q : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %c_empty = tensor.empty() : tensor<32x32xf32>
  %c_zeros = linalg.fill ins(%zero : f32) outs(%c_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %c = linalg.matmul ins(%q, %q : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%c_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a1_empty = tensor.empty() : tensor<32xf32>
  %a1_zeros = linalg.fill ins(%zero : f32) outs(%a1_empty : tensor<32xf32>) -> tensor<32xf32>
  %a1 = linalg.matvec ins(%a, %x : tensor<32x32xf32>, tensor<32xf32>)
    outs(%a1_zeros : tensor<32xf32>) -> tensor<32xf32>
  %b1_empty = tensor.empty() : tensor<32xf32>
  %b1_zeros = linalg.fill ins(%zero : f32) outs(%b1_empty : tensor<32xf32>) -> tensor<32xf32>
  %b1 = linalg.matvec ins(%b, %x : tensor<32x32xf32>, tensor<32xf32>)
    outs(%b1_zeros : tensor<32xf32>) -> tensor<32xf32>
  %c1_empty = tensor.empty() : tensor<32xf32>
  %c1_zeros = linalg.fill ins(%zero : f32) outs(%c1_empty : tensor<32xf32>) -> tensor<32xf32>
  %c1 = linalg.matvec ins(%c, %x : tensor<32x32xf32>, tensor<32xf32>)
    outs(%c1_zeros : tensor<32xf32>) -> tensor<32xf32>
  %a2_empty = tensor.empty() : tensor<32xf32>
  %a2_zeros = linalg.fill ins(%zero : f32) outs(%a2_empty : tensor<32xf32>) -> tensor<32xf32>
  %a2 = linalg.vecmat ins(%a1, %a : tensor<32xf32>, tensor<32x32xf32>)
    outs(%a2_zeros : tensor<32xf32>) -> tensor<32xf32>
  %b2_empty = tensor.empty() : tensor<32xf32>
  %b2_zeros = linalg.fill ins(%zero : f32) outs(%b2_empty : tensor<32xf32>) -> tensor<32xf32>
  %b2 = linalg.vecmat ins(%b1, %b : tensor<32xf32>, tensor<32x32xf32>)
    outs(%b2_zeros : tensor<32xf32>) -> tensor<32xf32>
  %c2_empty = tensor.empty() : tensor<32xf32>
  %c2_zeros = linalg.fill ins(%zero : f32) outs(%c2_empty : tensor<32xf32>) -> tensor<32xf32>
  %c2 = linalg.vecmat ins(%c1, %c : tensor<32xf32>, tensor<32x32xf32>)
    outs(%c2_zeros : tensor<32xf32>) -> tensor<32xf32>
  %ab = arith.subf %a2, %b2 : tensor<32xf32>
  %y = arith.mulf %ab, %c2 : tensor<32xf32>
  return %y : tensor<32xf32>
}
