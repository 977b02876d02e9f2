// A table of static size that a short loop fills needs no heap. It returns 3.

// RUN: %returns 3 %s
// RUN: berth run --check %s 2>&1 | grep -E "^planned .* in 1 allocation"

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c3 = arith.constant 3 : index
  %table = memref.alloc() : memref<4xmemref<i32>>
  affine.for %i = 0 to 4 {
    %entry = memref.alloc() : memref<i32>
    %x = arith.index_cast %i : index to i32
    affine.store %x, %entry[] : memref<i32>
    affine.store %entry, %table[%i] : memref<4xmemref<i32>>
  }
  %other = memref.alloc() : memref<64xi32>
  linalg.fill ins(%one : i32) outs(%other : memref<64xi32>)
  %last = memref.load %table[%c3] : memref<4xmemref<i32>>
  %result = memref.load %last[] : memref<i32>
  return %result : i32
}
