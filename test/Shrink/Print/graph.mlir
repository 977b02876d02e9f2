// A fusion region prints as a graph of flat accesses, and says where it ends.

// RUN: berth-opt %s --berth-print-graph -o /dev/null | FileCheck %s

func.func private @opaque(memref<4x8xf32>)

// CHECK-LABEL: graphs of @views
// CHECK-NEXT: fusion region from linalg.transpose at graph.mlir:[[#@LINE+15]]
// CHECK-NEXT:   ends at func.call at graph.mlir:[[#@LINE+17]]:3: it is not a linalg op or a copy
// CHECK-NEXT:   t0 = input 8x4xf32, at
// CHECK-NEXT:   t1 = temporary 4x8xf32, 128 bytes, at
// CHECK-NEXT:   t2 = input 6x8xf32, at
// CHECK-NEXT:   t3 = output 4x8xf32, 128 bytes, at
// CHECK-NEXT:   n0 = copy for linalg.transpose at {{.*}}, loops 4x8
// CHECK-NEXT:     t1[8*d0 + d1] <- t0[d0 + 4*d1]
// The subview is an offset in the access.
// CHECK-NEXT:   n1 = linalg.add at {{.*}}, loops 4x8
// CHECK-NEXT:     t3[8*d0 + d1] <- t1[8*d0 + d1], t2[16 + 8*d0 + d1]
func.func @views(%a: memref<8x4xf32>, %b: memref<6x8xf32>) {
  %t = memref.alloc() : memref<4x8xf32>
  %y = memref.alloc() : memref<4x8xf32>

  linalg.transpose ins(%a : memref<8x4xf32>) outs(%t : memref<4x8xf32>) permutation = [1, 0]
  %rows = memref.subview %b[2, 0] [4, 8] [1, 1] : memref<6x8xf32> to memref<4x8xf32, strided<[8, 1], offset: 16>>
  linalg.add ins(%t, %rows : memref<4x8xf32>, memref<4x8xf32, strided<[8, 1], offset: 16>>) outs(%y : memref<4x8xf32>)
  call @opaque(%y) : (memref<4x8xf32>) -> ()
  return
}

// CHECK-LABEL: graphs of @refused
// CHECK-NEXT: linalg.exp at {{.*}} is not raised: it has a dynamic size
// CHECK-NEXT: linalg.exp at {{.*}} is not raised: an operand is in another memory space
// CHECK-NEXT: linalg.exp at {{.*}} is not raised: its output may overlap an input
func.func @refused(%n: memref<?xf32>, %fast: memref<8xf32, 1>, %a: memref<8xf32>, %b: memref<8xf32>) {
  linalg.exp ins(%n : memref<?xf32>) outs(%n : memref<?xf32>)
  linalg.exp ins(%a : memref<8xf32>) outs(%fast : memref<8xf32, 1>)
  linalg.exp ins(%a : memref<8xf32>) outs(%b : memref<8xf32>)
  return
}
