// An output takes the place of the rows of its input that are finished with. Both
// are summed whole before they are used, so each must exist whole, at 32 KiB. The
// budget has room for one and a quarter, and nothing is computed twice.

// RUN: berth run %s --budget 40KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 40 * 1024' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for

func.func @f(%x: tensor<256x32xf32>, %w: tensor<32x32xf32>) -> tensor<256xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<256x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<256x32xf32>) -> tensor<256x32xf32>
  %a = linalg.matmul ins(%x, %w : tensor<256x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<256x32xf32>) -> tensor<256x32xf32>
  %a_total_empty = tensor.empty() : tensor<32xf32>
  %a_total_zeros = linalg.fill ins(%zero : f32)
    outs(%a_total_empty : tensor<32xf32>) -> tensor<32xf32>
  %a_total = linalg.reduce { arith.addf } ins(%a : tensor<256x32xf32>)
    outs(%a_total_zeros : tensor<32xf32>) dimensions = [0]
  %a_totals_empty = tensor.empty() : tensor<32x32xf32>
  %a_totals = linalg.broadcast ins(%a_total : tensor<32xf32>)
    outs(%a_totals_empty : tensor<32x32xf32>) dimensions = [1]
  %scaled = arith.divf %w, %a_totals : tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<256x32xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<256x32xf32>) -> tensor<256x32xf32>
  %b = linalg.matmul ins(%a, %scaled : tensor<256x32xf32>, tensor<32x32xf32>)
    outs(%b_zeros : tensor<256x32xf32>) -> tensor<256x32xf32>
  %b_total_empty = tensor.empty() : tensor<32xf32>
  %b_total_zeros = linalg.fill ins(%zero : f32)
    outs(%b_total_empty : tensor<32xf32>) -> tensor<32xf32>
  %b_total = linalg.reduce { arith.addf } ins(%b : tensor<256x32xf32>)
    outs(%b_total_zeros : tensor<32xf32>) dimensions = [0]
  %y_empty = tensor.empty() : tensor<256xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<256xf32>) -> tensor<256xf32>
  %y = linalg.matvec ins(%b, %b_total : tensor<256x32xf32>, tensor<32xf32>)
    outs(%y_zeros : tensor<256xf32>) -> tensor<256xf32>
  return %y : tensor<256xf32>
}
