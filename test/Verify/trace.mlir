// The verifier says where it finds each buffer live. A buffer is dead between
// its last read and the op that next overwrites it.
// RUN: berth-opt %s -berth-verify --debug-only=berth-verify -o /dev/null 2>&1 | FileCheck %s

// CHECK: buffer 'a' at loc("{{.*}}trace.mlir":[[# @LINE + 5]]:8) is live at points {{[0-9]+-[0-9]+, [0-9]+-[0-9]+$}}
func.func @main(%x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {alignment = 64, berth.arena} : memref<64xi8>

  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %first = memref.load %a[%c0] : memref<4xf32>
  %twice = arith.addf %first, %first : f32
  linalg.fill ins(%twice : f32) outs(%a : memref<4xf32>)
  %second = memref.load %a[%c0] : memref<4xf32>
  memref.dealloc %arena {berth.free} : memref<64xi8>
  return %second : f32
}
