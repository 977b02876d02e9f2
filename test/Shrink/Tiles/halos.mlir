// A row or a column of the map takes 48 * 16 * 4 = 3072 bytes, and a line buffer
// would keep two. The budget has room for one, so the map is made in patches, and
// their overlap is computed again. The summary says that this adds work.

// RUN: berth run %s --budget 3KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 3072' '0 < added_work < 2' < %t.json
// RUN: berth compile %s --budget 3KiB -o %t.mlir 2>&1 | FileCheck %s
// CHECK:      KiB tiles
// CHECK-NEXT: work +{{[1-9][0-9]*\.[0-9]}}%

func.func @f(%x: tensor<1x50x50x2xf32>, %u: tensor<3x3x2x16xf32>, %v: tensor<3x3x16x1xf32>)
    -> tensor<1x46x46x1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x48x48x16xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x48x48x16xf32>) -> tensor<1x48x48x16xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x50x50x2xf32>, tensor<3x3x2x16xf32>)
    outs(%a_zeros : tensor<1x48x48x16xf32>) -> tensor<1x48x48x16xf32>
  %y_empty = tensor.empty() : tensor<1x46x46x1xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x46x46x1xf32>) -> tensor<1x46x46x1xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%a, %v : tensor<1x48x48x16xf32>, tensor<3x3x16x1xf32>)
    outs(%y_zeros : tensor<1x46x46x1xf32>) -> tensor<1x46x46x1xf32>
  return %y : tensor<1x46x46x1xf32>
}
