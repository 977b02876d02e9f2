// A buffer's bytes become 0xFF where it dies. 'b' is read before it is written,
// so it shows what 'a' left behind: 5 as planned, and all ones once poisoned.

// RUN: %stock 5 < %s
// RUN: berth-opt --berth-poison %s | %stock -1

// Poison never touches a live buffer.
// RUN: berth-opt --berth-compile --berth-poison %inputs/chain.mlir | %stock 36

// A checked run poisons both dead buffers and fresh heap blocks; a plain run does not.
// RUN: berth run %s | FileCheck %s --check-prefix=PLAIN
// RUN: berth run %s --check | FileCheck %s --check-prefix=CHECKED
// PLAIN:   {{^}}5{{$}}
// CHECKED: {{^}}-1{{$}}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %arena = memref.alloc() {berth.arena} : memref<4xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<4xi8> to memref<i32>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<4xi8> to memref<i32>
  memref.store %five, %a[] : memref<i32>
  %stale = memref.load %b[] : memref<i32>
  memref.dealloc %arena {berth.free} : memref<4xi8>
  return %stale : i32
}
