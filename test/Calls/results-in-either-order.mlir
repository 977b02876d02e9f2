// Two returns give the same two buffers in opposite order. They are never one.

// RUN: %returns 1 %s
// RUN: %allocates 1 %s
// RUN: %allocates 2 %s -O0

func.func private @pair(%swap: i1) -> (memref<i32>, memref<i32>) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  cf.cond_br %swap, ^swapped, ^straight
^swapped:
  return %b, %a : memref<i32>, memref<i32>
^straight:
  return %a, %b : memref<i32>, memref<i32>
}

func.func @main() -> i32 {
  %true = arith.constant true
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %pair:2 = call @pair(%true) : (i1) -> (memref<i32>, memref<i32>)
  memref.store %one, %pair#0[] : memref<i32>
  memref.store %two, %pair#1[] : memref<i32>
  %result = memref.load %pair#0[] : memref<i32>
  return %result : i32
}
