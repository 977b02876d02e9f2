// A 3x3 convolution needs three rows of its input, and keeps two for the next trip,
// so nothing is computed twice. The two maps have 64 rows or so of at most
// 18 * 8 * 4 = 576 bytes. The budget has room for 14 rows in all.

// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 8 * 1024' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for
// CHECK: linalg.conv_2d_nhwc_hwcf

func.func @f(%x: tensor<1x68x20x2xf32>, %u: tensor<3x3x2x8xf32>, %v: tensor<3x3x8x8xf32>,
             %w: tensor<3x3x8x1xf32>) -> tensor<1x62x14x1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x66x18x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x66x18x8xf32>) -> tensor<1x66x18x8xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x68x20x2xf32>, tensor<3x3x2x8xf32>)
    outs(%a_zeros : tensor<1x66x18x8xf32>) -> tensor<1x66x18x8xf32>
  %b_empty = tensor.empty() : tensor<1x64x16x8xf32>
  %b_zeros = linalg.fill ins(%zero : f32)
    outs(%b_empty : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %b = linalg.conv_2d_nhwc_hwcf ins(%a, %v : tensor<1x66x18x8xf32>, tensor<3x3x8x8xf32>)
    outs(%b_zeros : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %y_empty = tensor.empty() : tensor<1x62x14x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x62x14x1xf32>) -> tensor<1x62x14x1xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%b, %w : tensor<1x64x16x8xf32>, tensor<3x3x8x1xf32>)
    outs(%y_zeros : tensor<1x62x14x1xf32>) -> tensor<1x62x14x1xf32>
  return %y : tensor<1x62x14x1xf32>
}
