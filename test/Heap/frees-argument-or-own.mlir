// The free is of the argument or of the function's own buffer. Only the part for
// the argument stays, so the other is placed.

// RUN: berth compile -O1 %s --entry consume -o %t --json - | %plan 'own.placement == "fixed"'
// RUN: FileCheck %s < %t
// RUN: %npy write %t.no.npy '|b1' '' 0
// RUN: %npy write %t.x.npy '<i4' '' 0
// RUN: berth run --check %s --input %t.no.npy --input %t.x.npy | grep -x 7

// CHECK: arith.cmpi eq
// CHECK: scf.if
// CHECK-NEXT: memref.dealloc %arg1

func.func @consume(%given: i1, %argument: memref<i32>) -> i32 {
  %seven = arith.constant 7 : i32
  %own = memref.alloc() : memref<i32> loc("own")
  %either = arith.select %given, %argument, %own : memref<i32>
  memref.store %seven, %either[] : memref<i32>
  %result = memref.load %either[] : memref<i32>
  memref.dealloc %either : memref<i32>
  return %result : i32
}
