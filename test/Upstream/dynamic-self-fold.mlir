// A tensor of dynamic shape equals itself, and differs from itself by 0.

// RUN: %stock_fails 10 %s "error:"
// RUN: berth run %s --check | grep -x 10
// RUN: berth-opt --berth-compile %s | %stock 10

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %x = tensor.splat %i7[%c2] : tensor<?xi32>
  %same = arith.cmpi eq, %x, %x : tensor<?xi32>
  %ones = arith.extui %same : tensor<?xi1> to tensor<?xi32>
  %zeros = arith.subi %x, %x : tensor<?xi32>
  %a = tensor.extract %ones[%c1] : tensor<?xi32>
  %b = tensor.extract %zeros[%c1] : tensor<?xi32>
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
