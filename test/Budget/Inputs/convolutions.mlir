// Two convolutions. The map between them has 32 rows of 32 * 16 * 4 = 2048 bytes,
// 64 KiB in all. One element of the result needs 3 * 3 * 16 * 4 = 576 bytes of it.

func.func @f(%x: tensor<1x34x34x2xf32>, %u: tensor<3x3x2x16xf32>, %v: tensor<3x3x16x1xf32>)
    -> tensor<1x30x30x1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x32x32x16xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x32x32x16xf32>) -> tensor<1x32x32x16xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x34x34x2xf32>, tensor<3x3x2x16xf32>)
    outs(%a_zeros : tensor<1x32x32x16xf32>) -> tensor<1x32x32x16xf32>
  %y_empty = tensor.empty() : tensor<1x30x30x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x30x30x1xf32>) -> tensor<1x30x30x1xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%a, %v : tensor<1x32x32x16xf32>, tensor<3x3x16x1xf32>)
    outs(%y_zeros : tensor<1x30x30x1xf32>) -> tensor<1x30x30x1xf32>
  return %y : tensor<1x30x30x1xf32>
}
