// A function whose address is taken keeps its signature, so it has an arena of
// its own and hands its result over. It returns 3 * 4.

// RUN: %returns 12 %s
// RUN: %allocates 2 %s -O1

func.func private @quadruple(%x: i32) -> memref<i32> {
  %half = memref.alloc() : memref<i32>
  %out = memref.alloc() : memref<i32>
  %twice = arith.addi %x, %x : i32
  memref.store %twice, %half[] : memref<i32>
  linalg.add ins(%half, %half : memref<i32>, memref<i32>) outs(%out : memref<i32>)
  return %out : memref<i32>
}

func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %function = func.constant @quadruple : (i32) -> memref<i32>
  %buffer = func.call_indirect %function(%three) : (i32) -> memref<i32>
  %result = memref.load %buffer[] : memref<i32>
  return %result : i32
}
