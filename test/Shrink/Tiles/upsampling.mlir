// Tiles pass through both ways to double an image. The small image takes 16 KiB
// and the large one 64 KiB or more, so neither is whole within the budget.

// RUN: split-file %s %t
// RUN: berth run %t/nearest.mlir --budget 15KiB --check
// RUN: berth run %t/transposed.mlir --budget 15KiB --check

//--- nearest.mlir
!small = tensor<1x16x16x16xf32>
!large = tensor<1x32x32x16xf32>
!out = tensor<1x30x30x1xf32>
func.func @main(%x: tensor<1x18x18x3xf32>, %w: tensor<3x3x3x16xf32>, %v: tensor<3x3x16x1xf32>) -> !out {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : !small
  %f0 = linalg.fill ins(%zero : f32) outs(%e0 : !small) -> !small
  %small = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x18x18x3xf32>, tensor<3x3x3x16xf32>)
      outs(%f0 : !small) -> !small
  %e1 = tensor.empty() : !large
  %large = linalg.generic {
      indexing_maps = [affine_map<(n, h, w, c) -> (n, h floordiv 2, w floordiv 2, c)>,
                       affine_map<(n, h, w, c) -> (n, h, w, c)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%small : !small) outs(%e1 : !large) {
  ^bb0(%in: f32, %unused: f32):
    %h = linalg.index 1 : index
    %integer = arith.index_cast %h : index to i32
    %row = arith.sitofp %integer : i32 to f32
    %sum = arith.addf %in, %row : f32
    linalg.yield %sum : f32
  } -> !large
  %e2 = tensor.empty() : !out
  %f2 = linalg.fill ins(%zero : f32) outs(%e2 : !out) -> !out
  %out = linalg.conv_2d_nhwc_hwcf ins(%large, %v : !large, tensor<3x3x16x1xf32>) outs(%f2 : !out) -> !out
  return %out : !out
}

//--- transposed.mlir
!small = tensor<1x16x16x16xf32>
!large = tensor<1x33x33x16xf32>
!out = tensor<1x31x31x1xf32>
func.func @main(%x: tensor<1x18x18x3xf32>, %w: tensor<3x3x3x16xf32>, %v: tensor<3x3x16x1xf32>) -> !out {
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : !small
  %f0 = linalg.fill ins(%zero : f32) outs(%e0 : !small) -> !small
  %small = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x18x18x3xf32>, tensor<3x3x3x16xf32>)
      outs(%f0 : !small) -> !small
  %e1 = tensor.empty() : !large
  %zeros = linalg.fill ins(%zero : f32) outs(%e1 : !large) -> !large
  %large = tensor.insert_slice %small into %zeros[0, 1, 1, 0] [1, 16, 16, 16] [1, 2, 2, 1] : !small into !large
  %e2 = tensor.empty() : !out
  %f2 = linalg.fill ins(%zero : f32) outs(%e2 : !out) -> !out
  %out = linalg.conv_2d_nhwc_hwcf ins(%large, %v : !large, tensor<3x3x16x1xf32>) outs(%f2 : !out) -> !out
  return %out : !out
}
