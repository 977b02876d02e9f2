// The reader of a transposed, broadcast, reshaped or widened argument reads the
// argument itself. In each program the result is the only buffer.

// RUN: split-file %s %t

//--- transpose.mlir
// RUN: berth run %t/transpose.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/transpose.mlir --implicit-check-not=linalg.transpose < %t/out
// CHECK: linalg.matmul
func.func @f(%x: tensor<4x24xf32>, %w: tensor<16x24xf32>) -> tensor<4x16xf32> {
  %t_empty = tensor.empty() : tensor<24x16xf32>
  %t = linalg.transpose ins(%w : tensor<16x24xf32>)
    outs(%t_empty : tensor<24x16xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x16xf32>) -> tensor<4x16xf32>
  %y = linalg.matmul ins(%x, %t : tensor<4x24xf32>, tensor<24x16xf32>)
    outs(%y_zeros : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}

//--- broadcast.mlir
// RUN: berth run %t/broadcast.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/broadcast.mlir --implicit-check-not=linalg.broadcast < %t/out
// CHECK: linalg.batch_matmul
func.func @f(%x: tensor<3x4x24xf32>, %w: tensor<24x16xf32>) -> tensor<3x4x16xf32> {
  %each_empty = tensor.empty() : tensor<3x24x16xf32>
  %each = linalg.broadcast ins(%w : tensor<24x16xf32>)
    outs(%each_empty : tensor<3x24x16xf32>) dimensions = [0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<3x4x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<3x4x16xf32>) -> tensor<3x4x16xf32>
  %y = linalg.batch_matmul ins(%x, %each : tensor<3x4x24xf32>, tensor<3x24x16xf32>)
    outs(%y_zeros : tensor<3x4x16xf32>) -> tensor<3x4x16xf32>
  return %y : tensor<3x4x16xf32>
}

//--- reshape.mlir
// No strides describe the rows of %flat, so the reader's loop must be split.
// RUN: berth run %t/reshape.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
func.func @f(%x: tensor<4x24xf32>, %w: tensor<16x4x6xf32>) -> tensor<4x16xf32> {
  %t_empty = tensor.empty() : tensor<6x4x16xf32>
  %t = linalg.transpose ins(%w : tensor<16x4x6xf32>)
    outs(%t_empty : tensor<6x4x16xf32>) permutation = [2, 1, 0]
  %flat = tensor.collapse_shape %t [[0, 1], [2]] : tensor<6x4x16xf32> into tensor<24x16xf32>
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x16xf32>) -> tensor<4x16xf32>
  %y = linalg.matmul ins(%x, %flat : tensor<4x24xf32>, tensor<24x16xf32>)
    outs(%y_zeros : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}

//--- cast.mlir
// RUN: berth run %t/cast.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/cast.mlir < %t/out
// CHECK: linalg.matmul
func.func @f(%x: tensor<4x24xf32>, %w: tensor<24x16xf16>) -> tensor<4x16xf32> {
  %wide = arith.extf %w : tensor<24x16xf16> to tensor<24x16xf32>
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x16xf32>) -> tensor<4x16xf32>
  %y = linalg.matmul ins(%x, %wide : tensor<4x24xf32>, tensor<24x16xf32>)
    outs(%y_zeros : tensor<4x16xf32>) -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}
