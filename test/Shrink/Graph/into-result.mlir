// The last ops work in the result, through a reshape and a residual. Until then
// the result is room for %a. That leaves %b, of 4096 bytes, for the arena,
// whoever provides the result.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 4096' < %t.json
// RUN: FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=linalg.copy < %t.mlir
// RUN: berth run %s --results arg --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 4096' < %t.json
// RUN: FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=linalg.copy < %t.mlir
// CHECK-COUNT-3: linalg.matmul

func.func @f(%x: tensor<32x32xf32>, %z: tensor<1024xf32>) -> tensor<1024xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%x, %x : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b = linalg.matmul ins(%a, %a : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %c_empty = tensor.empty() : tensor<32x32xf32>
  %c_zeros = linalg.fill ins(%zero : f32) outs(%c_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %c = linalg.matmul ins(%b, %b : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%c_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %flat = tensor.collapse_shape %c [[0, 1]] : tensor<32x32xf32> into tensor<1024xf32>
  %y = arith.addf %flat, %z : tensor<1024xf32>
  return %y : tensor<1024xf32>
}
