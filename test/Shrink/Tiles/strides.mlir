// Through two strides of 2, one row of the result needs 3 rows of %b and 7 of %a.
// These take 3 * 15 * 32 + 7 * 32 * 32 bytes, under 9 KiB of the maps' 78 KiB. The
// last row and column of %a are never read.

// RUN: berth run %s --budget 12KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 12 * 1024' < %t.json

func.func @f(%x: tensor<1x66x34x2xf32>, %u: tensor<3x3x2x8xf32>, %v: tensor<3x3x8x8xf32>)
    -> tensor<1x15x7x8xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x64x32x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x64x32x8xf32>) -> tensor<1x64x32x8xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x66x34x2xf32>, tensor<3x3x2x8xf32>)
    outs(%a_zeros : tensor<1x64x32x8xf32>) -> tensor<1x64x32x8xf32>
  %b_empty = tensor.empty() : tensor<1x31x15x8xf32>
  %b_zeros = linalg.fill ins(%zero : f32)
    outs(%b_empty : tensor<1x31x15x8xf32>) -> tensor<1x31x15x8xf32>
  %b = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : vector<2xi64>}
    ins(%a, %v : tensor<1x64x32x8xf32>, tensor<3x3x8x8xf32>)
    outs(%b_zeros : tensor<1x31x15x8xf32>) -> tensor<1x31x15x8xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %y_empty = tensor.empty() : tensor<1x15x7x8xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x15x7x8xf32>) -> tensor<1x15x7x8xf32>
  %y = linalg.pooling_nhwc_max {strides = dense<2> : vector<2xi64>}
    ins(%b, %window : tensor<1x31x15x8xf32>, tensor<3x3xf32>)
    outs(%y_zeros : tensor<1x15x7x8xf32>) -> tensor<1x15x7x8xf32>
  return %y : tensor<1x15x7x8xf32>
}
