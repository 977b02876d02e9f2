// Slices of channels are added into their reader, in the original order. Any other
// order would round differently.

// RUN: split-file %s %t

//--- one-row.mlir
// There is one row, of 4096 * 4 bytes, so the second product's sum must be tiled.
// RUN: berth run %t/one-row.mlir --budget 1KiB --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes <= 1024' 'added_work == 0' < %t/json
// RUN: FileCheck %t/one-row.mlir < %t/out
// CHECK: scf.for
func.func @f(%x: tensor<1x16xf32>, %u: tensor<16x4096xf32>, %v: tensor<4096x16xf32>) -> tensor<1x16xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x4096xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %a = linalg.matmul ins(%x, %u : tensor<1x16xf32>, tensor<16x4096xf32>)
    outs(%a_zeros : tensor<1x4096xf32>) -> tensor<1x4096xf32>
  %b = math.sqrt %a : tensor<1x4096xf32>
  %y_empty = tensor.empty() : tensor<1x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<1x16xf32>) -> tensor<1x16xf32>
  %y = linalg.matmul ins(%b, %v : tensor<1x4096xf32>, tensor<4096x16xf32>)
    outs(%y_zeros : tensor<1x16xf32>) -> tensor<1x16xf32>
  return %y : tensor<1x16xf32>
}

//--- inner-sum.mlir
// The second convolution sums over rows, then columns, then channels. Going through
// slices of channels would be cheap, but would reorder it. The map takes
// 3 * 3 * 512 * 4 bytes, and the budget has room for one of its three rows.
// RUN: berth run %t/inner-sum.mlir --budget 6KiB --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes <= 3 * 512 * 4' < %t/json
func.func @f(%x: tensor<1x3x3x8xf32>, %u: tensor<1x1x8x512xf32>, %v: tensor<3x3x512x8xf32>)
    -> tensor<1x1x1x8xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<1x3x3x512xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<1x3x3x512xf32>) -> tensor<1x3x3x512xf32>
  %a = linalg.conv_2d_nhwc_hwcf ins(%x, %u : tensor<1x3x3x8xf32>, tensor<1x1x8x512xf32>)
    outs(%a_zeros : tensor<1x3x3x512xf32>) -> tensor<1x3x3x512xf32>
  %y_empty = tensor.empty() : tensor<1x1x1x8xf32>
  %y_zeros = linalg.fill ins(%zero : f32)
    outs(%y_empty : tensor<1x1x1x8xf32>) -> tensor<1x1x1x8xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%a, %v : tensor<1x3x3x512xf32>, tensor<3x3x512x8xf32>)
    outs(%y_zeros : tensor<1x1x1x8xf32>) -> tensor<1x1x1x8xf32>
  return %y : tensor<1x1x1x8xf32>
}
