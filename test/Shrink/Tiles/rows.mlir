// Softmax needs a whole row, but no other row. The 128 rows take 512 bytes each,
// and at no cost a quarter of them or fewer exist at a time.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 32 * 512' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for
// CHECK: linalg.matmul

func.func @f(%x: tensor<128x16xf32>, %u: tensor<16x128xf32>, %v: tensor<128x16xf32>) -> tensor<128x16xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<128x128xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<128x128xf32>) -> tensor<128x128xf32>
  %a = linalg.matmul ins(%x, %u : tensor<128x16xf32>, tensor<16x128xf32>)
    outs(%a_zeros : tensor<128x128xf32>) -> tensor<128x128xf32>
  %b_empty = tensor.empty() : tensor<128x128xf32>
  %b = linalg.softmax dimension(1) ins(%a : tensor<128x128xf32>)
    outs(%b_empty : tensor<128x128xf32>) -> tensor<128x128xf32>
  %y_empty = tensor.empty() : tensor<128x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<128x16xf32>) -> tensor<128x16xf32>
  %y = linalg.matmul ins(%b, %v : tensor<128x128xf32>, tensor<128x16xf32>)
    outs(%y_zeros : tensor<128x16xf32>) -> tensor<128x16xf32>
  return %y : tensor<128x16xf32>
}
