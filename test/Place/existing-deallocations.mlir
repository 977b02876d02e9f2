// The input's own deallocations are replaced, not doubled, and a late one does
// not stretch a lifetime. It returns 6 + 6.

// RUN: %returns 12 %s
// RUN: berth compile -O1 %s -o %t --json - | %plan 'share(a, b)'
// RUN: grep memref.dealloc %t | count 1
// RUN: berth compile -O0 %s | grep memref.dealloc | count 2

func.func @main() -> i32 {
  %six = arith.constant 6 : i32
  %a = memref.alloc() : memref<i32> loc("a")
  %b = memref.alloc() : memref<i32> loc("b")
  memref.store %six, %a[] : memref<i32>
  %x = memref.load %a[] : memref<i32>
  memref.store %x, %b[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  memref.dealloc %a : memref<i32>
  memref.dealloc %b : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
