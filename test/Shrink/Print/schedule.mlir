// A schedule prints its loops, windows and kernels, and what became of each tensor.

// RUN: berth-opt %s --berth-print-schedule=max-load=1024 -o /dev/null | FileCheck %s

// The kernels are those of the module's target.
// RUN: berth compile %s -O1 --target thumbv7em-none-eabihf --cpu cortex-m4 -o %t.mlir
// RUN: berth-opt %t.mlir --berth-unplan --berth-print-schedule -o /dev/null | FileCheck %s --check-prefix=M4
// M4: target: vector_bytes 0,
// M4: n0 on {{.*}}: d2 innermost, scalar (no vectors of this type)

// CHECK:      target: vector_bytes 32,
// CHECK-NEXT: schedule of @f: max load 1024 bytes
// CHECK:        max load, without 0 bytes outside: 32768 as written, 16384 after in place, 1024 after tiles
// CHECK:        loops and kernels:
// CHECK-NEXT:     for 4 trips: d0 of n2 in tiles of 16
// CHECK-NEXT:       window of [[HIDDEN:t[0-9]+]]: 16x64
// CHECK-NEXT:       window of [[ACTIVE:t[0-9]+]]: 16x64
// CHECK-NEXT:       for 4 trips: d2 of n2 in tiles of 16
// CHECK-NEXT:         window of [[HIDDEN]]: 16x16
// CHECK-NEXT:         window of [[ACTIVE]]: 16x16
// CHECK-NEXT:         n0 on 16x16x32: d1 moved innermost, 8 lanes
// CHECK-NEXT:         n1 on 16x16: d1 innermost, 8 lanes
// The second weight is read transposed, so no parallel loop is contiguous.
// CHECK-NEXT:         n2 on 16x32x16, accumulating: d2 innermost, scalar (a sum of floats keeps its order)
// CHECK-NEXT:   tensors:
func.func @f(%x: memref<64x32xf32>, %u: memref<32x64xf32>, %v: memref<32x64xf32>,
             %y: memref<64x32xf32> {llvm.noalias}) {
  %zero = arith.constant 0.0 : f32
  %hidden = memref.alloc() : memref<64x64xf32>
  %negated = memref.alloc() : memref<64x64xf32>
  %active = memref.alloc() : memref<64x64xf32>
  %weight = memref.alloc() : memref<64x32xf32>

  // CHECK-NEXT: at schedule.mlir:[[#@LINE+2]]:3, never stored
  // CHECK-NEXT:   copies: its readers read its source
  linalg.fill ins(%zero : f32) outs(%hidden : memref<64x64xf32>)

  // CHECK-NEXT: [[HIDDEN]] at schedule.mlir:[[#@LINE+3]]:3
  // CHECK-NEXT:   fusion refused: its op is a reduction
  // CHECK-NEXT:   tiled: a window of 16x16 of 64x64 is stored, 1024 bytes
  linalg.matmul ins(%x, %u : memref<64x32xf32>, memref<32x64xf32>) outs(%hidden : memref<64x64xf32>)

  // CHECK-NEXT: at schedule.mlir:[[#@LINE+2]]:3, never stored
  // CHECK-NEXT:   fusion: its readers compute it
  linalg.negf ins(%hidden : memref<64x64xf32>) outs(%negated : memref<64x64xf32>)

  // CHECK-NEXT: [[ACTIVE]] at schedule.mlir:[[#@LINE+3]]:3
  // CHECK-NEXT:   fusion refused: its reader is a named product, convolution or pool
  // CHECK-NEXT:   tiled: a window of 16x16 of 64x64 is stored, 1024 bytes; it takes the buffer of [[HIDDEN]]
  linalg.exp ins(%negated : memref<64x64xf32>) outs(%active : memref<64x64xf32>)

  linalg.transpose ins(%v : memref<32x64xf32>) outs(%weight : memref<64x32xf32>) permutation = [1, 0]
  linalg.fill ins(%zero : f32) outs(%y : memref<64x32xf32>)
  linalg.matmul ins(%active, %weight : memref<64x64xf32>, memref<64x32xf32>) outs(%y : memref<64x32xf32>)
  return
}
