// With a dilation of 3, a 3x3 filter spans 7 rows. The map has 64 rows of
// 24 * 8 * 4 = 768 bytes, and the budget has room for 16.

// RUN: berth run %s --budget 12KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 16 * 768' < %t.json

func.func @f(%x: tensor<1x66x26x2xf32>, %u: tensor<3x3x2x8xf32>, %v: tensor<3x3x8x2xf32>)
    -> tensor<1x58x18x2xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x64x24x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x64x24x8xf32>) -> tensor<1x64x24x8xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x66x26x2xf32>, tensor<3x3x2x8xf32>)
    outs(%a_zeros : tensor<1x64x24x8xf32>) -> tensor<1x64x24x8xf32>
  %y_empty = tensor.empty() : tensor<1x58x18x2xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x58x18x2xf32>) -> tensor<1x58x18x2xf32>
  %y = linalg.conv_2d_nhwc_hwcf {dilations = dense<3> : vector<2xi64>}
    ins(%a, %v : tensor<1x64x24x8xf32>, tensor<3x3x8x2xf32>)
    outs(%y_zeros : tensor<1x58x18x2xf32>) -> tensor<1x58x18x2xf32>
  return %y : tensor<1x58x18x2xf32>
}
