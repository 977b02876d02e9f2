// No tile divides a prime, so the last one is short: of the rows, and of the sum.
// The hidden matrix takes 101 * 211 * 4 bytes, and one row 844.

// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 8 * 1024' 'added_work == 0' < %t.json
// RUN: berth run %s --budget 640 --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 640' 'added_work == 0' < %t.json

func.func @f(%x: tensor<101x7xf32>, %u: tensor<7x211xf32>, %v: tensor<211x3xf32>) -> tensor<101x3xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<101x211xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<101x211xf32>) -> tensor<101x211xf32>
  %a = linalg.matmul ins(%x, %u : tensor<101x7xf32>, tensor<7x211xf32>)
    outs(%a_zeros : tensor<101x211xf32>) -> tensor<101x211xf32>
  %y_empty = tensor.empty() : tensor<101x3xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<101x3xf32>) -> tensor<101x3xf32>
  %y = linalg.matmul ins(%a, %v : tensor<101x211xf32>, tensor<211x3xf32>)
    outs(%y_zeros : tensor<101x3xf32>) -> tensor<101x3xf32>
  return %y : tensor<101x3xf32>
}
