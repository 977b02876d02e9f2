// Each channel is divided by its own sum over all 64 positions, so only the
// channels can be tiled. The 256 channels take 256 bytes each, and the budget has
// room for 32 of them.

// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 32 * 256' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for

func.func @f(%x: tensor<64x16xf32>, %w: tensor<16x256xf32>) -> tensor<256xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<64x256xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<64x256xf32>) -> tensor<64x256xf32>
  %a = linalg.matmul ins(%x, %w : tensor<64x16xf32>, tensor<16x256xf32>)
    outs(%a_zeros : tensor<64x256xf32>) -> tensor<64x256xf32>
  %total_empty = tensor.empty() : tensor<256xf32>
  %total_zeros = linalg.fill ins(%zero : f32)
    outs(%total_empty : tensor<256xf32>) -> tensor<256xf32>
  %total = linalg.reduce { arith.addf } ins(%a : tensor<64x256xf32>)
    outs(%total_zeros : tensor<256xf32>) dimensions = [0]
  %totals_empty = tensor.empty() : tensor<64x256xf32>
  %totals = linalg.broadcast ins(%total : tensor<256xf32>)
    outs(%totals_empty : tensor<64x256xf32>) dimensions = [0]
  %share = arith.divf %a, %totals : tensor<64x256xf32>
  %root = math.sqrt %share : tensor<64x256xf32>
  %y_empty = tensor.empty() : tensor<256xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<256xf32>) -> tensor<256xf32>
  %y = linalg.reduce { arith.addf } ins(%root : tensor<64x256xf32>)
    outs(%y_zeros : tensor<256xf32>) dimensions = [0]
  return %y : tensor<256xf32>
}
