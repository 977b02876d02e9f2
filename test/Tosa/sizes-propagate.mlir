// Sizes and ranks that follow from the input reach the end of a chain whose
// types do not state them, also inside a loop, so its buffers are static.

// RUN: %returns 56 %s
// RUN: berth compile %s -O0 | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NOT: memref.alloc(%

// Each trip adds the largest of the sums of columns, 12 + 16.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[[1, 2, 6], [3, 4, 8]]> : tensor<2x3xi32>
  %total = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %zero) -> i32 {
    %t = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<*xi32>
    %twice = tosa.add %t, %t : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
    %sums = tosa.reduce_sum %twice {axis = 1 : i32} : (tensor<*xi32>) -> tensor<?x?xi32>
    %most = tosa.reduce_max %sums {axis = 0 : i32} : (tensor<?x?xi32>) -> tensor<?x?xi32>
    %element = tensor.extract %most[%c0, %c0] : tensor<?x?xi32>
    %next = arith.addi %sum, %element : i32
    scf.yield %next : i32
  }
  return %total : i32
}
