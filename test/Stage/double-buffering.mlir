// The next tile is fetched, and the last written back, while one is computed.

// RUN: berth-opt %s --berth-stage=scratchpad=1KiB | FileCheck %s
// RUN: %stages %s update 1024 'hits == 1' 'dma_bytes == 4 * 2 * 30 * 100'
// RUN: %stages %s recurrence 1024 'hits == 1'

// CHECK-LABEL: @update
// CHECK:         memref.dma_start %arg0
// CHECK:         memref.dma_wait
// CHECK:         scf.for
// CHECK:           memref.dma_start %arg0
// CHECK-NOT:       memref.dma_wait
// CHECK:           memref.dma_start %alloc{{.*}}, %arg0
// CHECK-NOT:       memref.dma_wait
// CHECK:           arith.mulf
// CHECK-COUNT-2:   memref.dma_wait
// CHECK:         memref.dma_start %alloc{{.*}}, %arg0
// CHECK:         memref.dma_wait
func.func @update(%a: memref<30x100xf32>) {
  affine.for %i = 0 to 30 {
    affine.for %j = 0 to 100 {
      %x = affine.load %a[%i, %j] : memref<30x100xf32>
      %y = arith.mulf %x, %x : f32
      affine.store %y, %a[%i, %j] : memref<30x100xf32>
    }
  }
  return
}

// A tile needs the end of the one before, so it cannot be fetched early.
// CHECK-LABEL: @recurrence
// CHECK-NOT:     memref.dma_start
// CHECK:         scf.for
// CHECK:           memref.dma_start
// CHECK-NEXT:      memref.dma_wait
// CHECK:           arith.addf
// CHECK:           memref.dma_start
// CHECK-NEXT:      memref.dma_wait
func.func @recurrence(%a: memref<3000xf32>) {
  affine.for %i = 1 to 3000 {
    %x = affine.load %a[%i - 1] : memref<3000xf32>
    %y = affine.load %a[%i] : memref<3000xf32>
    %z = arith.addf %x, %y : f32
    affine.store %z, %a[%i] : memref<3000xf32>
  }
  return
}
