// Tiles pass through reshapes: a matrix becomes an image, and the next image a
// matrix again. The images have over 60 rows of at most 16 * 16 * 4 = 1024 bytes,
// and the budget has room for 12 rows in all.

// RUN: berth run %s --budget 12KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 12 * 1024' < %t.json

func.func @f(%x: tensor<1024x4xf32>, %u: tensor<4x16xf32>, %v: tensor<3x3x16xf32>, %w: tensor<16x1xf32>)
    -> tensor<868x1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1024x16xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1024x16xf32>) -> tensor<1024x16xf32>
  %a = linalg.matmul ins(%x, %u : tensor<1024x4xf32>, tensor<4x16xf32>)
    outs(%a_zeros : tensor<1024x16xf32>) -> tensor<1024x16xf32>
  %image = tensor.expand_shape %a [[0, 1, 2], [3]] output_shape [1, 64, 16, 16] : tensor<1024x16xf32> into tensor<1x64x16x16xf32>
  %b_empty = tensor.empty() : tensor<1x62x14x16xf32>
  %b_zeros = linalg.fill ins(%zero : f32)
    outs(%b_empty : tensor<1x62x14x16xf32>) -> tensor<1x62x14x16xf32>
  %b = linalg.depthwise_conv_2d_nhwc_hwc ins(%image, %v : tensor<1x64x16x16xf32>, tensor<3x3x16xf32>)
    outs(%b_zeros : tensor<1x62x14x16xf32>) -> tensor<1x62x14x16xf32>
  %flat = tensor.collapse_shape %b [[0, 1, 2], [3]] : tensor<1x62x14x16xf32> into tensor<868x16xf32>
  %y_empty = tensor.empty() : tensor<868x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<868x1xf32>) -> tensor<868x1xf32>
  %y = linalg.matmul ins(%flat, %w : tensor<868x16xf32>, tensor<16x1xf32>)
    outs(%y_zeros : tensor<868x1xf32>) -> tensor<868x1xf32>
  return %y : tensor<868x1xf32>
}
