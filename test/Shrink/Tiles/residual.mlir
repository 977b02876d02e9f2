// %a is read by a convolution, and again by the sum two convolutions later, which
// lags two rows behind. Each map has 64 rows of about 16 * 8 * 4 = 512 bytes, and
// the budget has room for 24 rows in all.

// RUN: berth run %s --budget 12KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 24 * 512' < %t.json

func.func @f(%x: tensor<1x64x16x2xf32>, %u: tensor<1x1x2x8xf32>, %v: tensor<3x3x8x8xf32>,
             %w: tensor<1x1x8x1xf32>) -> tensor<1x64x16x1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x64x16x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x64x16x2xf32>, tensor<1x1x2x8xf32>)
    outs(%a_zeros : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %border = arith.constant 0.5 : f32
  %a_padded = tensor.pad %a low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %border : f32
  } : tensor<1x64x16x8xf32> to tensor<1x66x18x8xf32>
  %b_empty = tensor.empty() : tensor<1x64x16x8xf32>
  %b_zeros = linalg.fill ins(%zero : f32)
    outs(%b_empty : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %b = linalg.conv_2d_nhwc_hwcf ins(%a_padded, %v : tensor<1x66x18x8xf32>, tensor<3x3x8x8xf32>)
    outs(%b_zeros : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %b_padded = tensor.pad %b low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %border : f32
  } : tensor<1x64x16x8xf32> to tensor<1x66x18x8xf32>
  %c_empty = tensor.empty() : tensor<1x64x16x8xf32>
  %c_zeros = linalg.fill ins(%zero : f32)
    outs(%c_empty : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %c = linalg.conv_2d_nhwc_hwcf ins(%b_padded, %v : tensor<1x66x18x8xf32>, tensor<3x3x8x8xf32>)
    outs(%c_zeros : tensor<1x64x16x8xf32>) -> tensor<1x64x16x8xf32>
  %sum = arith.addf %c, %a : tensor<1x64x16x8xf32>
  %y_empty = tensor.empty() : tensor<1x64x16x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x64x16x1xf32>) -> tensor<1x64x16x1xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%sum, %w : tensor<1x64x16x8xf32>, tensor<1x1x8x1xf32>)
    outs(%y_zeros : tensor<1x64x16x1xf32>) -> tensor<1x64x16x1xf32>
  return %y : tensor<1x64x16x1xf32>
}
