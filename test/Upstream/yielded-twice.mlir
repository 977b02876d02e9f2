// A loop yields one tensor twice, and one of its results is then written.

// RUN: %stock_fails 54 %s
// RUN: berth run %s --check | grep -x 54
// RUN: berth-opt --berth-compile %s | %stock 54

!t = tensor<1xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1> : !t
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %ones, %y = %ones) -> (!t, !t) {
    %empty = tensor.empty() : !t
    %sum = linalg.add ins(%x, %y : !t, !t) outs(%empty : !t) -> !t
    scf.yield %sum, %sum : !t, !t
  }
  %more = linalg.add ins(%r#0, %ones : !t, !t) outs(%r#0 : !t) -> !t
  %a = tensor.extract %more[%c0] : !t
  %b = tensor.extract %r#1[%c0] : !t
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
