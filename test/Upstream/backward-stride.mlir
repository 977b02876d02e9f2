// A view runs backward. Stock lowering promises LLVM that its addresses do not.

// RUN: mlir-opt --lower-affine --convert-scf-to-cf --convert-to-llvm %s | grep "llvm.getelementptr inbounds|nuw"
// RUN: for level in -O0 -O2; do berth run %s $level | grep -x 4321 || exit 1; done
// RUN: berth compile %s --emit llvm | not grep -E 'nuw (nsw )?i(32|64)'

!backward = memref<4xi32, strided<[-1], offset: 3>>

memref.global @digits : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() -> i32 {
  %i0 = arith.constant 0 : i32
  %i10 = arith.constant 10 : i32
  %digits = memref.get_global @digits : memref<4xi32>
  %view = memref.reinterpret_cast %digits to offset: [3], sizes: [4], strides: [-1] : memref<4xi32> to !backward
  %number = affine.for %i = 0 to 4 iter_args(%high = %i0) -> i32 {
    %digit = affine.load %view[%i] : !backward
    %shifted = arith.muli %high, %i10 : i32
    %sum = arith.addi %shifted, %digit : i32
    affine.yield %sum : i32
  }
  return %number : i32
}
