// -berth-print-placement says why each buffer has its offset.

// RUN: berth-opt -berth-print-placement=reuse-results %s -o /dev/null | FileCheck %s

// Two buffers that are live together: one rests on the other, after padding.
// The third is live with neither, so it starts at the bottom again.

// CHECK-LABEL: function @padded
// CHECK-NEXT:    arena in memory space 0: 192 bytes, aligned to 64, from the heap
// CHECK-NEXT:      max load 192 at point [[BOTH:[0-9]+]], memref.copy at print-offsets.mlir:[[#COPY:]]:3
// CHECK-NEXT:      proven least
// CHECK-NEXT:    buffer large, memref.alloc at large : memref<25xf32>
// CHECK-NEXT:      storage: arena, since its size is static, and one instance is live at a time
// CHECK-NEXT:      size: 100 bytes, aligned to 64
// CHECK-NEXT:      live: {{\[}}[[BOTH]], [[BOTH]]]
// CHECK-NEXT:      offset: 0
// CHECK-NEXT:        nothing that is live with it lies below it
// CHECK-NEXT:    buffer small,
// CHECK:           offset: 128
// CHECK-NEXT:        directly above large (large), which has bytes [0, 100)
// CHECK-NEXT:          both are live at point [[BOTH]], memref.copy at print-offsets.mlir:[[#COPY]]:3
// CHECK-NEXT:        padding for alignment: bytes [100, 128)
// CHECK-NEXT:    buffer later,
// CHECK:           offset: 0
// CHECK-NEXT:        nothing that is live with it lies below it
// CHECK-NEXT:    buffer unused,
// CHECK:           live: never
// CHECK-NEXT:      offset: 0
// CHECK-NEXT:        it takes no room
func.func @padded(%x: memref<4xf32>) {
  %large = memref.alloc() : memref<25xf32> loc("large")
  %small = memref.alloc() : memref<4xf32> loc("small")
  %later = memref.alloc() : memref<4xf32> loc("later")
  %unused = memref.alloc() : memref<4xf32> loc("unused")
  %front = memref.subview %large[0] [4] [1] : memref<25xf32> to memref<4xf32, strided<[1]>>
  memref.copy %front, %small : memref<4xf32, strided<[1]>> to memref<4xf32>
  memref.copy %later, %x : memref<4xf32> to memref<4xf32>
  return
}

// In a symbolic arena, an offset is the end of the buffers below.

// CHECK-LABEL: function @symbolic
// CHECK-NEXT:    arena in memory space 0: (dim(%arg0, 0) * 64) + (dim(%arg0, 0) * 64) bytes
// CHECK-NEXT:      not proven least: it keeps the order that packs typical sizes into 8192 bytes
// CHECK:         buffer upper,
// CHECK:           size: dim(%arg0, 0) * 64 bytes, aligned to 64
// CHECK:           offset: dim(%arg0, 0) * 64
// CHECK-NEXT:        above lower (lower)
// CHECK-NEXT:          both are live at point {{[0-9]+}}, memref.copy at
func.func @symbolic(%x: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %lower = memref.alloc(%n) : memref<?x16xf32> loc("lower")
  %upper = memref.alloc(%n) : memref<?x16xf32> loc("upper")
  memref.copy %lower, %upper : memref<?x16xf32> to memref<?x16xf32>
  return
}

// A temporary that is dead before a result is written lies in that result.

// CHECK-LABEL: function @reusing
// CHECK:         result 0 is reused: 64 bytes, aligned to 64, from the heap
// CHECK-NEXT:      live: {{\[}}[[#WRITTEN:]],
// CHECK-NEXT:    buffer early,
// CHECK:           live: {{\[}}[[#WRITTEN-1]], [[#WRITTEN-1]]]
// CHECK-NEXT:      offset: 0 in result 0
func.func @reusing(%x: memref<16xf32>) -> memref<16xf32> {
  %early = memref.alloc() : memref<16xf32> loc("early")
  %out = memref.alloc() : memref<16xf32> loc("out")
  memref.copy %early, %x : memref<16xf32> to memref<16xf32>
  memref.copy %x, %out : memref<16xf32> to memref<16xf32>
  return %out : memref<16xf32>
}
