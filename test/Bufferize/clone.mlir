// A clone is a buffer like any other, and keeps the value it was given: 1 + 50.

// RUN: %returns 51 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan 'copy.placement == "fixed"'

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %fifty = arith.constant 50 : i32
  %original = memref.alloc() : memref<i32>
  memref.store %one, %original[] : memref<i32>
  %copy = bufferization.clone %original : memref<i32> to memref<i32> loc("copy")
  memref.store %fifty, %original[] : memref<i32>
  %x = memref.load %copy[] : memref<i32>
  %y = memref.load %original[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
