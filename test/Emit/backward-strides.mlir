// A view may run backward, and a loop that never runs may have any bounds.

// RUN: for level in -O0 -O1 -O2; do berth run %s $level | grep -x 4321 || exit 1; done
// RUN: berth compile %s --emit llvm | not grep -E 'nuw (nsw )?i(32|64)'

!backward = memref<4xi32, strided<[-1], offset: 3>>

memref.global @digits : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %ten = arith.constant 10 : i32
  %digits = memref.get_global @digits : memref<4xi32>
  affine.for %i = 0 to 0 {
    affine.for %j = max affine_map<(i) -> (i - 3, -3)>(%i) to 1 {
      affine.store %ten, %digits[%j + 3] : memref<4xi32>
    }
  }
  %view = memref.reinterpret_cast %digits to offset: [3], sizes: [4], strides: [-1]
      : memref<4xi32> to !backward
  %number = affine.for %i = 0 to 4 iter_args(%high = %zero) -> i32 {
    %digit = affine.load %view[%i] : !backward
    %shifted = arith.muli %high, %ten : i32
    %sum = arith.addi %shifted, %digit : i32
    affine.yield %sum : i32
  }
  return %number : i32
}
