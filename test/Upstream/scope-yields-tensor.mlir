// A scope yields a changed tensor, and the old one is still read.

// RUN: %stock_fails 57 %s "error:"
// RUN: berth run %s --check | grep -x 57
// RUN: berth-opt --berth-compile %s | %stock 57

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %t = tensor.splat %i5 : tensor<2xi32>
  %u = memref.alloca_scope -> tensor<2xi32> {
    %changed = tensor.insert %i7 into %t[%c1] : tensor<2xi32>
    memref.alloca_scope.return %changed : tensor<2xi32>
  }
  %a = tensor.extract %t[%c1] : tensor<2xi32>
  %b = tensor.extract %u[%c1] : tensor<2xi32>
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
