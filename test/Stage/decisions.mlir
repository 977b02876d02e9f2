// What staging decides, and why it refuses the rest. `t1` is the start of the
// current tile of the loop at depth 1, and `s0` a symbol.

// RUN: berth-opt %s --berth-print-staging=scratchpad=2KiB -o /dev/null | FileCheck %s --match-full-lines

// A pipeline has a slot for the tile that is computed and one for each transfer.
// CHECK:      linalg.add at decisions.mlir:[[#@LINE+7]]:3: cost {{[0-9]+}}
// CHECK-NEXT:   around decisions.mlir:[[#@LINE+6]]:3
// CHECK-NEXT:     for t0 in 0..1023 by [[#SIZE:]], pipelined
// CHECK-NEXT:       buffer {{.*}} for argument 0 of @update, depth 1: [[#SIZE]]xf32, [[#mul(SIZE, 4)]] bytes in each of 3 slots
// CHECK-NEXT:         fetch [t0..min(t0 + [[#SIZE-1]], 1023)]
// CHECK-NEXT:         write back [t0..min(t0 + [[#SIZE-1]], 1023)]
func.func @update(%a: memref<1024xf32>) {
  linalg.add ins(%a, %a : memref<1024xf32>, memref<1024xf32>) outs(%a : memref<1024xf32>)
  return
}

// The tile of the result does not move with the sum, so it is staged outside it.
// CHECK:      linalg.matmul at {{.*}}
// CHECK-NEXT:   if argument 2 of @product is disjoint from argument 0 of @product
// CHECK-NEXT:   if argument 2 of @product is disjoint from argument 1 of @product
// CHECK-NEXT:   around {{.*}}
// CHECK-NEXT:     for t0 in 0..63 by 16
// CHECK-NEXT:       for t1 in 0..63 by 22
// CHECK-NEXT:         buffer {{.*}} for argument 2 of @product, depth 2: 16x22xf32, 1408 bytes
// CHECK-NEXT:           fetch [t0..t0 + 15, t1..min(t1 + 21, 63)]
// CHECK-NEXT:           write back [t0..t0 + 15, t1..min(t1 + 21, 63)]
// CHECK-NEXT:         for t2 in 0..63 by 1, pipelined
// CHECK-NEXT:           buffer {{.*}} for argument 0 of @product, depth 3: 16x1xf32, 64 bytes in each of 2 slots
// CHECK-NEXT:             fetch [t0..t0 + 15, t2]
// CHECK-NEXT:           buffer {{.*}} for argument 1 of @product, depth 3: 1x22xf32, 88 bytes in each of 2 slots
// CHECK-NEXT:             fetch [t2, t1..min(t1 + 21, 63)]
func.func @product(%a: memref<64x64xf32>, %b: memref<64x64xf32>, %c: memref<64x64xf32>) {
  linalg.matmul ins(%a, %b : memref<64x64xf32>, memref<64x64xf32>) outs(%c : memref<64x64xf32>)
  return
}

// A temporary stays resident from one nest to the next, and is never moved.
// CHECK:      linalg.fill at {{.*}} and 1 more: cost {{[0-9]+}}
// CHECK-NEXT:   around {{.*}} and 1 more
// CHECK-NEXT:     buffer {{.*}} for memref.alloc at {{.*}}, depth 0: 64xf32, 256 bytes
// CHECK-NEXT:     around {{.*}}
func.func @resident(%a: memref<64xf32>, %x: f32) {
  %t = memref.alloc() : memref<64xf32>
  linalg.fill ins(%x : f32) outs(%t : memref<64xf32>)
  linalg.add ins(%t, %a : memref<64xf32>, memref<64xf32>) outs(%a : memref<64xf32>)
  return
}

// Each element of the strided box is written, so none is fetched.
// CHECK:      affine.for at {{.*}}
// CHECK-NEXT:   s0 is argument 1 of @strided
// CHECK-NEXT:   around {{.*}}
// CHECK-NEXT:     for t0 in 0..s0 - 1 by 128, pipelined
// CHECK-NEXT:       buffer {{.*}}: 128xf32, 512 bytes in each of 2 slots
// CHECK-NEXT:         write back [2*t0..min(2*t0 + 254, 2*s0 - 2) by 2]
func.func @strided(%a: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[2 * %i] : memref<?xf32>
  }
  return
}

// With its sums in memory, the outer loop is distributed, and rows are fetched
// in place of columns.
// CHECK:      affine.for at {{.*}}, distributed: cost {{[0-9]+}}
// CHECK:        fetch [t1, t0..{{.*}}]
func.func @column_sums(%a: memref<256x256xf32>) -> memref<256xf32> {
  %y = memref.alloc() : memref<256xf32>
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 256 {
    %sum = affine.for %k = 0 to 256 iter_args(%s = %zero) -> f32 {
      %e = affine.load %a[%k, %i] : memref<256x256xf32>
      %t = arith.addf %s, %e : f32
      affine.yield %t : f32
    }
    affine.store %sum, %y[%i] : memref<256xf32>
  }
  return %y : memref<256xf32>
}

// 90 stores of 4 bytes, at 8 cycles for each byte in slow memory.
// CHECK:      affine.for at {{.*}}: cost 2880
// CHECK-NEXT:   decisions.mlir:[[#@LINE+4]]:5: this store to 'memref<9000xi32>' stays in slow memory: a subscript is not linear, {{.*}}
func.func @scatter(%a: memref<9000xi32>, %x: i32) {
  affine.for %i = 0 to 90 {
    %at = arith.muli %i, %i : index
    memref.store %x, %a[%at] : memref<9000xi32>
  }
  return
}
