// One result of a call stays in a global, and the other is freed.

// RUN: %returns 12 %s

memref.global "private" @kept : memref<memref<i32>> = uninitialized

func.func private @make() -> (memref<i32>, memref<i32>) {
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  memref.store %five, %a[] : memref<i32>
  memref.store %seven, %b[] : memref<i32>
  %kept = memref.get_global @kept : memref<memref<i32>>
  memref.store %a, %kept[] : memref<memref<i32>>
  return %a, %b : memref<i32>, memref<i32>
}

func.func @main() -> i32 {
  %a, %b = call @make() : () -> (memref<i32>, memref<i32>)
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
