// Only the tiles at an edge have padding, which is uneven here and not zero. The
// padded map has 35 rows of 35 * 8 * 4 = 1120 bytes.

// There is room for a line buffer.
// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 8 * 1024' < %t.json
// There is room for less than two rows, so patches meet all four edges.
// RUN: berth run %s --budget 2KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 2 * 1024' < %t.json

func.func @f(%x: tensor<1x32x32x2xf32>, %u: tensor<3x3x2x8xf32>, %v: tensor<3x3x8x1xf32>)
    -> tensor<1x33x33x1xf32> {
  %border = arith.constant 0.5 : f32
  %framed = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %border : f32
  } : tensor<1x32x32x2xf32> to tensor<1x34x34x2xf32>
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x32x32x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x32x32x8xf32>) -> tensor<1x32x32x8xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%framed, %u : tensor<1x34x34x2xf32>, tensor<3x3x2x8xf32>)
    outs(%a_zeros : tensor<1x32x32x8xf32>) -> tensor<1x32x32x8xf32>
  %padded = tensor.pad %a low[0, 2, 0, 0] high[0, 1, 3, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %border : f32
  } : tensor<1x32x32x8xf32> to tensor<1x35x35x8xf32>
  %y_empty = tensor.empty() : tensor<1x33x33x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x33x33x1xf32>) -> tensor<1x33x33x1xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %v : tensor<1x35x35x8xf32>, tensor<3x3x8x1xf32>)
    outs(%y_zeros : tensor<1x33x33x1xf32>) -> tensor<1x33x33x1xf32>
  return %y : tensor<1x33x33x1xf32>
}
