// %a is read at the start and at the end, and is cheap next to what lies between.
// Each matrix takes 16 KiB and is multiplied by itself, so it must be whole. Making
// %a again leaves two live at once, result included, and not three.

// RUN: berth run %s -Oz --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes + result_bytes <= 2 * 16384' '0 < added_work < 0.05' < %t.json

func.func @f(%x: tensor<64x2xf32>, %w: tensor<2x64xf32>) -> tensor<64x64xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<64x64xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %a = linalg.matmul ins(%x, %w : tensor<64x2xf32>, tensor<2x64xf32>)
    outs(%a_zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %b_empty = tensor.empty() : tensor<64x64xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %b = linalg.matmul ins(%a, %a : tensor<64x64xf32>, tensor<64x64xf32>)
    outs(%b_zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %c_empty = tensor.empty() : tensor<64x64xf32>
  %c_zeros = linalg.fill ins(%zero : f32) outs(%c_empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %c = linalg.matmul ins(%b, %b : tensor<64x64xf32>, tensor<64x64xf32>)
    outs(%c_zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %d_empty = tensor.empty() : tensor<64x64xf32>
  %d_zeros = linalg.fill ins(%zero : f32) outs(%d_empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %d = linalg.matmul ins(%c, %c : tensor<64x64xf32>, tensor<64x64xf32>)
    outs(%d_zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %y = arith.divf %d, %a : tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}
