// An element that is inserted into poison can be read.

// RUN: %stock_fails 7 %s "error:"
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %poison = ub.poison : tensor<2xi32>
  %t = tensor.insert %i7 into %poison[%c1] : tensor<2xi32>
  %a = tensor.extract %t[%c1] : tensor<2xi32>
  return %a : i32
}
