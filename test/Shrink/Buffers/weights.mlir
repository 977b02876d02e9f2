// A copy of a weight becomes a view of it, also where the reader is in a loop or
// has a dynamic shape. The transposed weight would take 24 * 16 * 4 bytes.

// RUN: split-file %s %t

//--- loop.mlir
// RUN: berth run %t/loop.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/loop.mlir --implicit-check-not=linalg.transpose < %t/out
// CHECK: scf.for
// CHECK: linalg.matmul
func.func @f(%x: tensor<4x24xf32>, %w: tensor<16x24xf32>, %n: index) -> tensor<4x16xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t_empty = tensor.empty() : tensor<24x16xf32>
  %t = linalg.transpose ins(%w : tensor<16x24xf32>)
    outs(%t_empty : tensor<24x16xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero : tensor<4x16xf32>
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zeros) -> tensor<4x16xf32> {
    %next = linalg.matmul ins(%x, %t : tensor<4x24xf32>, tensor<24x16xf32>)
      outs(%sum : tensor<4x16xf32>) -> tensor<4x16xf32>
    scf.yield %next : tensor<4x16xf32>
  }
  return %y : tensor<4x16xf32>
}

//--- dynamic.mlir
// RUN: berth run %t/dynamic.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/dynamic.mlir --implicit-check-not=linalg.transpose < %t/out
// CHECK: linalg.matmul
func.func @f(%x: tensor<?x24xf32>, %w: tensor<16x24xf32>) -> tensor<?x16xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x24xf32>
  %t_empty = tensor.empty() : tensor<24x16xf32>
  %t = linalg.transpose ins(%w : tensor<16x24xf32>)
    outs(%t_empty : tensor<24x16xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty(%n) : tensor<?x16xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<?x16xf32>) -> tensor<?x16xf32>
  %y = linalg.matmul ins(%x, %t : tensor<?x24xf32>, tensor<24x16xf32>)
    outs(%y_zeros : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %y : tensor<?x16xf32>
}

//--- written.mlir
// The argument changes in the loop, and the copy holds what it was before.
// RUN: berth run %t/written.mlir --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes == 24 * 16 * 4' < %t/json
func.func @f(%x: memref<4x24xf32>, %w: memref<16x24xf32>, %y: memref<4x16xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<24x16xf32>
  linalg.transpose ins(%w : memref<16x24xf32>) outs(%t : memref<24x16xf32>) permutation = [1, 0]
  scf.for %i = %c0 to %n step %c1 {
    linalg.matmul ins(%x, %t : memref<4x24xf32>, memref<24x16xf32>) outs(%y : memref<4x16xf32>)
    linalg.negf ins(%w : memref<16x24xf32>) outs(%w : memref<16x24xf32>)
  }
  return
}
