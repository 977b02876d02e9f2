// Each level of the recursion has a buffer, so no budget holds.

// RUN: %exits 3 berth compile %s --budget 1GiB 2>&1 | FileCheck %s
// CHECK: error: 'main' does not fit any budget: it reaches a recursion that allocates

func.func @main(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %kept = memref.alloc() : memref<index>
  memref.store %n, %kept[] : memref<index>
  %more = arith.cmpi ne, %n, %c0 : index
  %below = scf.if %more -> index {
    %less = arith.subi %n, %c1 : index
    %rest = func.call @main(%less) : (index) -> index
    scf.yield %rest : index
  } else {
    scf.yield %c0 : index
  }
  %own = memref.load %kept[] : memref<index>
  %sum = arith.addi %own, %below : index
  return %sum : index
}
