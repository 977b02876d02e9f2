// RUN: split-file --leading-lines %s %t
// DEFINE: %{fails} = %exits 1 berth compile -o /dev/null
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

//--- taken.mlir
// RUN: %{fails} --dma calls %t/taken.mlir %{with} TAKEN
// RUN: %{fails} --emit llvm %t/taken.mlir %{with} TAKEN
// RUN: berth compile --dma copy --emit llvm %t/taken.mlir -o /dev/null
// TAKEN: :[[@LINE+1]]:1: error: 'berth_dma_wait' is the name of the C function that DMA ops call
func.func private @berth_dma_wait(i32)
func.func @main(%tag: memref<i32>, %n: index) {
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

// RUN: %exits 1 berth-opt --berth-bufferize=dma=calls %t/taken.mlir %{with} EARLY
// EARLY: error: placement needs the DMA ops

//--- types.mlir
// RUN: %{fails} --dma calls %t/types.mlir %{with} TYPES
// RUN: %{fails} --dma copy %t/types.mlir %{with} TYPES
func.func @main(%from: memref<f32>, %to: memref<i8, 1>, %tag: memref<i32>, %n: index) {
  // TYPES: :[[@LINE+1]]:3: error: this transfer is from elements of 'f32' to elements of 'i8'
  memref.dma_start %from[], %to[], %n, %tag[] : memref<f32>, memref<i8, 1>, memref<i32>
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

//--- indices.mlir
// RUN: %exits 1 berth-opt --berth-lower-dma %t/indices.mlir %{with} INDICES
func.func @main(%tag: memref<2x2xi32>, %n: index) {
  // INDICES: :[[@LINE+1]]:3: error: this 'affine.dma_wait' needs an index for each dimension
  affine.dma_wait %tag[0], %n : memref<2x2xi32>
  return
}

//--- layout.mlir
// RUN: %{fails} --dma calls %t/layout.mlir %{with} LAYOUT
// RUN: berth compile --dma copy %t/layout.mlir %{with} STAYS
!tiled = memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
func.func @main(%from: !tiled, %to: memref<8xf32, 1>, %tag: memref<i32>, %n: index) {
  // LAYOUT: :[[@LINE+2]]:3: error: an engine cannot address the memrefs of this 'memref.dma_start'
  // STAYS: :[[@LINE+1]]:3: warning: the transfers of 'main' stay
  memref.dma_start %from[%n], %to[%n], %n, %tag[] : !tiled, memref<8xf32, 1>, memref<i32>
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

//--- space.mlir
// RUN: %{fails} --dma calls %t/space.mlir %{with} SPACE
func.func @main(%tag: memref<i32, "near">, %n: index) {
  // SPACE: :[[@LINE+1]]:3: error: 'berth_dma_wait' takes addresses, and {{.*}} has none in LLVM
  memref.dma_wait %tag[], %n : memref<i32, "near">
  return
}
