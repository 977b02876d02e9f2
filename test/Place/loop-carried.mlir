// Each iteration reads the buffer that the one before made. However they are
// placed, the two instances stay apart and none leaks. Reversing and doubling
// [1, 2] three times gives [16, 8], and it returns 16 - 8.

// RUN: %returns 8 %s

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %start = memref.alloc() : memref<2xi32>
  memref.store %one, %start[%c0] : memref<2xi32>
  memref.store %two, %start[%c1] : memref<2xi32>
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %start) -> memref<2xi32> {
    %new = memref.alloc() : memref<2xi32>
    affine.for %j = 0 to 2 {
      %x = affine.load %old[1 - %j] : memref<2xi32>
      %doubled = arith.muli %x, %two : i32
      affine.store %doubled, %new[%j] : memref<2xi32>
    }
    scf.yield %new : memref<2xi32>
  }
  %first = memref.load %end[%c0] : memref<2xi32>
  %second = memref.load %end[%c1] : memref<2xi32>
  %difference = arith.subi %first, %second : i32
  return %difference : i32
}
