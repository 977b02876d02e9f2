// Each buffer that is stored whole has a reason.

// RUN: berth-opt %s --berth-print-schedule -o /dev/null | FileCheck %s
// RUN: berth-opt %s --berth-print-schedule=max-load=4096 -o /dev/null | FileCheck %s --check-prefix=BUDGET

func.func private @opaque(memref<64xf32>)

// CHECK-LABEL: schedule of @gathered
func.func @gathered(%a: memref<1024x8xf32>, %x: memref<8xf32>, %at: memref<8xindex>,
                    %b: memref<8x8xf32>, %y: memref<8xf32> {llvm.noalias}) {
  %zero = arith.constant 0.0 : f32
  %table = memref.alloc() : memref<1024xf32>
  %picked = memref.alloc() : memref<8xf32>
  %small = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%table : memref<1024xf32>)
  // CHECK:      {{^}}    t{{[0-9]+}} at why-not-tiled.mlir:[[#@LINE+2]]:3
  // CHECK:      not tiled: not tileable, since a reader gathers from it
  linalg.matvec ins(%a, %x : memref<1024x8xf32>, memref<8xf32>) outs(%table : memref<1024xf32>)
  linalg.map ins(%at : memref<8xindex>) outs(%picked : memref<8xf32>) (%i: index, %old: f32) {
    %value = memref.load %table[%i] : memref<1024xf32>
    linalg.yield %value : f32
  }
  linalg.fill ins(%zero : f32) outs(%small : memref<8xf32>)
  // CHECK:      {{^}}    t{{[0-9]+}} at why-not-tiled.mlir:[[#@LINE+3]]:3
  // CHECK-NEXT: fusion refused
  // CHECK-NEXT: not tiled: no gain, since at most 128 bytes are live with it, and the max load of 4160 is at linalg.map
  linalg.matvec ins(%b, %picked : memref<8x8xf32>, memref<8xf32>) outs(%small : memref<8xf32>)
  linalg.fill ins(%zero : f32) outs(%y : memref<8xf32>)
  linalg.matvec ins(%b, %small : memref<8x8xf32>, memref<8xf32>) outs(%y : memref<8xf32>)
  return
}

// The ops are so short that starting them twice is too slow for -O2.
// CHECK-LABEL: schedule of @slow
// CHECK: not tiled: too slow, since a loop around n0 to n1 would lower the live bytes there from 256 to 128,
// CHECK-SAME: but tiles would then add {{[0-9.]+}}% to the nominal time, and the limit is 3.0%
// BUDGET-LABEL: schedule of @slow
// BUDGET: not tiled: no need, since at most 256 bytes are live with it, and 4096 may be
func.func @slow(%a: memref<64x2xf32>, %x: memref<2xf32>, %b: memref<2x64xf32>, %y: memref<2xf32> {llvm.noalias}) {
  %zero = arith.constant 0.0 : f32
  %hidden = memref.alloc() : memref<64xf32>
  linalg.fill ins(%zero : f32) outs(%hidden : memref<64xf32>)
  linalg.matvec ins(%a, %x : memref<64x2xf32>, memref<2xf32>) outs(%hidden : memref<64xf32>)
  linalg.fill ins(%zero : f32) outs(%y : memref<2xf32>)
  linalg.matvec ins(%b, %hidden : memref<2x64xf32>, memref<64xf32>) outs(%y : memref<2xf32>)
  return
}

// CHECK-LABEL: schedule of @ends
func.func @ends(%x: memref<64xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  %passed = memref.alloc() : memref<64xf32>
  linalg.exp ins(%x : memref<64xf32>) outs(%passed : memref<64xf32>)
  // CHECK: not tiled: it is needed after the fusion region, which ends at func.call at why-not-tiled.mlir:[[#@LINE+1]]:3
  call @opaque(%passed) : (memref<64xf32>) -> ()
  // CHECK:      buffer at why-not-tiled.mlir:[[#@LINE+2]]:14
  // CHECK-NEXT: not tiled: linalg.fill at {{.*}} uses it and is in no fusion region: it has a dynamic size
  %dynamic = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%dynamic : memref<?xf32>)
  return
}
