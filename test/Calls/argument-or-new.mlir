// The callee returns its argument or a new buffer. A write through the first
// result shows in the argument, and one through the second does not: 7 + 9.

// RUN: %returns 16 %s
// RUN: %allocates 1 %s
// RUN: %allocates 2 %s -O0

func.func private @either(%same: i1, %in: memref<4xi32>) -> memref<4xi32> {
  %result = scf.if %same -> memref<4xi32> {
    scf.yield %in : memref<4xi32>
  } else {
    %new = memref.alloc() : memref<4xi32>
    scf.yield %new : memref<4xi32>
  }
  return %result : memref<4xi32>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %true = arith.constant true
  %false = arith.constant false
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %a = memref.alloc() : memref<4xi32>
  %same = call @either(%true, %a) : (i1, memref<4xi32>) -> memref<4xi32>
  %other = call @either(%false, %a) : (i1, memref<4xi32>) -> memref<4xi32>
  memref.store %seven, %same[%c0] : memref<4xi32>
  memref.store %nine, %other[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %y = memref.load %other[%c0] : memref<4xi32>
  %result = arith.addi %x, %y : i32
  return %result : i32
}
