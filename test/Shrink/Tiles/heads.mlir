// One projection makes all 8 heads, which a reshape and a transpose then part. Each
// head is multiplied by itself. A head takes 4096 bytes, and the budget has room
// for two.

// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 2 * 4096' 'added_work == 0' < %t.json
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t.mlir
// CHECK: scf.for

func.func @f(%x: tensor<32x16xf32>, %w: tensor<16x256xf32>) -> tensor<8x32x32xf32> {
  %zero = arith.constant 0.0 : f32
  %all_empty = tensor.empty() : tensor<32x256xf32>
  %all_zeros = linalg.fill ins(%zero : f32)
    outs(%all_empty : tensor<32x256xf32>) -> tensor<32x256xf32>
  %all = linalg.matmul ins(%x, %w : tensor<32x16xf32>, tensor<16x256xf32>)
    outs(%all_zeros : tensor<32x256xf32>) -> tensor<32x256xf32>
  %parted = tensor.expand_shape %all [[0], [1, 2]] output_shape [32, 8, 32] : tensor<32x256xf32> into tensor<32x8x32xf32>
  %heads_empty = tensor.empty() : tensor<8x32x32xf32>
  %heads = linalg.transpose ins(%parted : tensor<32x8x32xf32>)
    outs(%heads_empty : tensor<8x32x32xf32>) permutation = [1, 0, 2]
  %y_empty = tensor.empty() : tensor<8x32x32xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<8x32x32xf32>) -> tensor<8x32x32xf32>
  %y = linalg.batch_matmul ins(%heads, %heads : tensor<8x32x32xf32>, tensor<8x32x32xf32>)
    outs(%y_zeros : tensor<8x32x32xf32>) -> tensor<8x32x32xf32>
  return %y : tensor<8x32x32xf32>
}
