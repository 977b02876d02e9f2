// No branch leads to the second block.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %t = tensor.splat %i7 : tensor<2xi32>
  %a = tensor.extract %t[%c0] : tensor<2xi32>
  return %a : i32
^never(%u: tensor<2xi32>):
  %v = tensor.insert %i7 into %u[%c0] : tensor<2xi32>
  %b = tensor.extract %v[%c0] : tensor<2xi32>
  return %b : i32
}
