// One function never returns.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @serve(%t: tensor<2xi32>) -> tensor<2xi32> {
  cf.br ^again
^again:
  cf.br ^again
}

func.func @main() -> i32 {
  %i7 = arith.constant 7 : i32
  return %i7 : i32
}
