// Lifetimes follow buffers through calls: @same hands back its argument, which
// is therefore still live, and @make hands over a new buffer, which must not
// leak. It returns 5 + 30.

// RUN: %returns 35 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan 'not share(lent, later)'

func.func private @same(%buffer: memref<i32>) -> memref<i32> {
  return %buffer : memref<i32>
}

func.func private @make(%value: i32) -> memref<i32> {
  %made = memref.alloc() : memref<i32>
  memref.store %value, %made[] : memref<i32>
  return %made : memref<i32>
}

func.func @main() -> i32 {
  %five = arith.constant 5 : i32
  %thirty = arith.constant 30 : i32
  %lent = memref.alloc() : memref<i32> loc("lent")
  memref.store %five, %lent[] : memref<i32>
  %back = call @same(%lent) : (memref<i32>) -> memref<i32>
  %made = call @make(%thirty) : (i32) -> memref<i32>
  %later = memref.alloc() : memref<i32> loc("later")
  memref.copy %made, %later : memref<i32> to memref<i32>
  %y = memref.load %later[] : memref<i32>
  %x = memref.load %back[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
