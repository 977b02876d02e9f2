// A check compares arguments and shapes as well as values. In both functions
// 'b' lies on 'a', so that the 2 in 'a' reads back as 3.

// RUN: rm -f %t.npy
// RUN: %exits 1 berth run --check %s --entry argument --output %t.npy 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: test ! -e %t.npy
// ARGUMENT: error: argument 0 differs from the unplanned program's in 1 of 4 elements; element 2 is 3, not 2

// RUN: %exits 1 berth run --check %s --entry shape 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: error: result 0 is int8[3], but unplanned it is int8[2]

func.func private @two() -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %arena = memref.alloc() {berth.arena} : memref<8xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<8xi8> to memref<index>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<8xi8> to memref<index>
  memref.store %c2, %a[] : memref<index>
  memref.store %c3, %b[] : memref<index>
  %n = memref.load %a[] : memref<index>
  memref.dealloc %arena {berth.free} : memref<8xi8>
  return %n : index
}

func.func @argument(%out: memref<4xindex>) {
  %c2 = arith.constant 2 : index
  %n = call @two() : () -> index
  memref.store %n, %out[%c2] : memref<4xindex>
  return
}

func.func @shape() -> memref<?xi8> {
  %n = call @two() : () -> index
  %result = memref.alloc(%n) : memref<?xi8>
  return %result : memref<?xi8>
}
