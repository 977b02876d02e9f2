// Later code generation looks for named ops, so they keep their names, both when
// they absorb a transpose and when they are tiled. The first feature map
// alone takes 32 * 32 * 16 * 4 bytes.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes < 32 * 32 * 16 * 4' < %t.json
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t.mlir
// RUN: berth run %s --budget 16KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 16 * 1024' < %t.json
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t.mlir
// CHECK: scf.for
// CHECK: linalg.conv_2d_nhwc_hwcf
// CHECK: linalg.depthwise_conv_2d_nhwc_hwc
// CHECK: linalg.pooling_nhwc_max
// CHECK: linalg.matmul

func.func @f(%x: tensor<1x34x34x4xf32>, %u: tensor<16x3x3x4xf32>, %v: tensor<3x3x16xf32>,
             %w: tensor<10x1600xf32>) -> tensor<1x10xf32> {
  %filter_empty = tensor.empty() : tensor<3x3x4x16xf32>
  %filter = linalg.transpose ins(%u : tensor<16x3x3x4xf32>)
    outs(%filter_empty : tensor<3x3x4x16xf32>) permutation = [1, 2, 3, 0]
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x32x32x16xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x32x32x16xf32>) -> tensor<1x32x32x16xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %filter : tensor<1x34x34x4xf32>, tensor<3x3x4x16xf32>)
    outs(%a_zeros : tensor<1x32x32x16xf32>) -> tensor<1x32x32x16xf32>
  %b_empty = tensor.empty() : tensor<1x30x30x16xf32>
  %b_zeros = linalg.fill ins(%zero : f32)
    outs(%b_empty : tensor<1x30x30x16xf32>) -> tensor<1x30x30x16xf32>
  %b = linalg.depthwise_conv_2d_nhwc_hwc ins(%a, %v : tensor<1x32x32x16xf32>, tensor<3x3x16xf32>)
    outs(%b_zeros : tensor<1x30x30x16xf32>) -> tensor<1x30x30x16xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %c_empty = tensor.empty() : tensor<1x10x10x16xf32>
  %c_zeros = linalg.fill ins(%zero : f32)
    outs(%c_empty : tensor<1x10x10x16xf32>) -> tensor<1x10x10x16xf32>
  %c = linalg.pooling_nhwc_max {strides = dense<3> : vector<2xi64>}
    ins(%b, %window : tensor<1x30x30x16xf32>, tensor<3x3xf32>)
    outs(%c_zeros : tensor<1x10x10x16xf32>) -> tensor<1x10x10x16xf32>
  %flat = tensor.collapse_shape %c [[0], [1, 2, 3]] : tensor<1x10x10x16xf32> into tensor<1x1600xf32>
  %t_empty = tensor.empty() : tensor<1600x10xf32>
  %t = linalg.transpose ins(%w : tensor<10x1600xf32>)
    outs(%t_empty : tensor<1600x10xf32>) permutation = [1, 0]
  %y_empty = tensor.empty() : tensor<1x10xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<1x10xf32>) -> tensor<1x10xf32>
  %y = linalg.matmul ins(%flat, %t : tensor<1x1600xf32>, tensor<1600x10xf32>)
    outs(%y_zeros : tensor<1x10xf32>) -> tensor<1x10xf32>
  return %y : tensor<1x10xf32>
}
