// A function that reads one memref argument and writes another is tiled only if
// they cannot overlap. The temporary takes 64 * 256 * 4 = 65,536 bytes.

// RUN: berth run %s --budget 8KiB --check
// RUN: sed 's/{llvm.noalias}//' %s | %exits 3 berth compile - --budget 65535

// Tiles of 8 columns add less nominal time, but long rows make faster kernels.
// RUN: berth-opt %s --berth-print-schedule=max-load=2048 -o /dev/null | FileCheck %s
// CHECK: n0 on 4x128x8: d1 moved innermost

func.func @main(%x: memref<64x8xf32>, %w: memref<8x256xf32>, %v: memref<256x8xf32>,
                %out: memref<64x8xf32> {llvm.noalias}) {
  %zero = arith.constant 0.0 : f32
  %wide = memref.alloc() : memref<64x256xf32>
  linalg.fill ins(%zero : f32) outs(%wide : memref<64x256xf32>)
  linalg.matmul ins(%x, %w : memref<64x8xf32>, memref<8x256xf32>) outs(%wide : memref<64x256xf32>)
  linalg.fill ins(%zero : f32) outs(%out : memref<64x8xf32>)
  linalg.matmul ins(%wide, %v : memref<64x256xf32>, memref<256x8xf32>) outs(%out : memref<64x8xf32>)
  return
}
