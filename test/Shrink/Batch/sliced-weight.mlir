// A table of positions is transposed, and then sliced to the batch's length. Each
// item must get its own row of it. The last op writes an item of 64 KiB straight
// into the result, so the arena has room for the table's 4 KiB and little more.

// RUN: berth run %s --check
// RUN: berth run %s --budget 8KiB --check

!rows = tensor<?x64xf32>
!wide = tensor<?x64x256xf32>

func.func @main(%x: !rows, %w: tensor<64x16xf32>) -> !wide {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : !rows
  %e0 = tensor.empty() : tensor<16x64xf32>
  %table = linalg.transpose ins(%w : tensor<64x16xf32>) outs(%e0 : tensor<16x64xf32>) permutation = [1, 0]
  %positions = tensor.extract_slice %table[0, 0] [%n, 64] [1, 1] : tensor<16x64xf32> to !rows
  %e1 = tensor.empty(%n) : !rows
  %sum = linalg.add ins(%x, %positions : !rows, !rows) outs(%e1 : !rows) -> !rows
  %e2 = tensor.empty(%n) : !wide
  %spread = linalg.broadcast ins(%sum : !rows) outs(%e2 : !wide) dimensions = [2]
  %e3 = tensor.empty(%n) : !wide
  %square = linalg.mul ins(%spread, %spread : !wide, !wide) outs(%e3 : !wide) -> !wide
  %e4 = tensor.empty(%n) : !wide
  %out = linalg.add ins(%square, %spread : !wide, !wide) outs(%e4 : !wide) -> !wide
  return %out : !wide
}
