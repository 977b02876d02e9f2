// A parallel loop that is contiguous goes innermost, and each sum keeps its bits.

// RUN: berth compile %s -O1 | berth-opt --berth-lower-to-llvm -o /dev/null \
// RUN:   --mlir-print-ir-after=berth-outline-kernels 2>&1 | FileCheck %s

// As arguments, the same arrays might overlap, so those loops stay as they are.
// RUN: berth run %s --entry main --output %t.ordered.npy
// RUN: berth run %s --entry plain --output %t.0.npy --output %t.1.npy --output %t.plain.npy
// RUN: cmp %t.ordered.npy %t.plain.npy

!image = memref<1x9x9x5xf32>
!filter = memref<3x3x5x16xf32>
!map = memref<1x7x7x16xf32>

// CHECK: iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction", "reduction", "parallel"]
func.func @main(%x: !image, %w: !filter) -> !map {
  %zero = arith.constant 0.0 : f32
  %y = memref.alloc() : !map
  linalg.fill ins(%zero : f32) outs(%y : !map)
  linalg.conv_2d_nhwc_hwcf ins(%x, %w : !image, !filter) outs(%y : !map)
  return %y : !map
}

// CHECK: linalg.conv_2d_nhwc_hwcf
func.func @plain(%x: !image, %w: !filter, %y: !map) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%y : !map)
  linalg.conv_2d_nhwc_hwcf ins(%x, %w : !image, !filter) outs(%y : !map)
  return
}

// A sum of integers vectorizes along itself.
// CHECK: linalg.matvec
func.func @integers(%a: memref<32x64xi32>, %x: memref<64xi32>) -> memref<32xi32> {
  %y = memref.alloc() : memref<32xi32>
  linalg.matvec ins(%a, %x : memref<32x64xi32>, memref<64xi32>) outs(%y : memref<32xi32>)
  return %y : memref<32xi32>
}
