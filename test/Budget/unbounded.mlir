// No budget can be promised while a buffer's size has no bound.

// RUN: split-file %s %t

//--- argument.mlir
// RUN: %exits 3 berth compile %t/argument.mlir --budget 1MiB -o %t/out 2>&1 | FileCheck %t/argument.mlir
// CHECK: error: 'f' does not fit any budget while a buffer's size is unbounded; give --bound
// CHECK: note: {{.*}}memref<?x?xf32>

// With a bound, the one matrix takes at most 32 * 32 * 4 bytes.
// RUN: berth run %t/argument.mlir --bound 0:0=32 --budget 4KiB --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes <= 4096' < %t/json
func.func @f(%x: tensor<?x8xf32>, %w: tensor<8x?xf32>) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%n, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %a = linalg.matmul ins(%x, %w : tensor<?x8xf32>, tensor<8x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  %y_empty = tensor.empty(%n) : tensor<?x8xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<?x8xf32>) -> tensor<?x8xf32>
  %y = linalg.matmul ins(%a, %x : tensor<?x?xf32>, tensor<?x8xf32>)
    outs(%y_zeros : tensor<?x8xf32>) -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}

//--- data.mlir
// The size is read from memory, so the buffer is on the heap.
// RUN: %exits 3 berth compile %t/data.mlir --budget 1MiB -o %t/out 2>&1 | FileCheck %t/data.mlir
// CHECK: error: 'f' does not fit any budget while a buffer's size is unbounded
// CHECK: note: {{.*}}memref<?xf32>
func.func private @use(memref<?xf32>)

func.func @f(%size: memref<index>) {
  %n = memref.load %size[] : memref<index>
  %buffer = memref.alloc(%n) : memref<?xf32>
  call @use(%buffer) : (memref<?xf32>) -> ()
  return
}
