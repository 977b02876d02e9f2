// Each iteration of the first loop sees the tensor as it was made, and adds 2:
// 3 * 2. The second loop carries a tensor, and doubles 1 twice: 4.

// RUN: %returns 10 %s

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<8xi32>) -> tensor<8xi32>
  %sum = affine.for %i = 0 to 3 iter_args(%sofar = %zero) -> i32 {
    %x = tensor.extract %ones[%c1] : tensor<8xi32>
    %y = arith.addi %x, %one : i32
    %changed = tensor.insert %y into %ones[%c1] : tensor<8xi32>
    %z = tensor.extract %changed[%c1] : tensor<8xi32>
    %next = arith.addi %sofar, %z : i32
    affine.yield %next : i32
  }
  %other = tensor.splat %one : tensor<8xi32>
  %doubled = affine.for %i = 0 to 2 iter_args(%t = %other) -> tensor<8xi32> {
    %twice = arith.addi %t, %t : tensor<8xi32>
    affine.yield %twice : tensor<8xi32>
  }
  %four = tensor.extract %doubled[%c0] : tensor<8xi32>
  %result = arith.addi %sum, %four : i32
  return %result : i32
}
