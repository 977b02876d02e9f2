// A buffer is dead from a read until it is next overwritten whole, and another
// can use its bytes meanwhile. It returns 1 + 2 + 4.

// RUN: %returns 7 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'len(reused.lifetime) == 2' 'share(reused, between)' 'arena_bytes == 64'

func.func @main() -> i32 {
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %reused = memref.alloc() : memref<16xi32> loc("reused")
  %between = memref.alloc() : memref<16xi32> loc("between")
  linalg.fill ins(%one : i32) outs(%reused : memref<16xi32>)
  %x = memref.load %reused[%c5] : memref<16xi32>
  linalg.fill ins(%two : i32) outs(%between : memref<16xi32>)
  %y = memref.load %between[%c5] : memref<16xi32>
  linalg.fill ins(%four : i32) outs(%reused : memref<16xi32>)
  %z = memref.load %reused[%c5] : memref<16xi32>
  %xy = arith.addi %x, %y : i32
  %sum = arith.addi %xy, %z : i32
  return %sum : i32
}
