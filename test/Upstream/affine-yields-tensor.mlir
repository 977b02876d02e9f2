// Three rounds double a 1.

// RUN: %stock_fails 8 %s
// RUN: berth run %s --check | grep -x 8
// RUN: berth-opt --berth-compile %s | %stock 8

func.func @main() -> i32 {
  %i1 = arith.constant 1 : i32
  %one = tensor.splat %i1 : tensor<i32>
  %t = affine.for %i = 0 to 3 iter_args(%x = %one) -> tensor<i32> {
    %twice = arith.addi %x, %x : tensor<i32>
    affine.yield %twice : tensor<i32>
  }
  %a = tensor.extract %t[] : tensor<i32>
  return %a : i32
}
