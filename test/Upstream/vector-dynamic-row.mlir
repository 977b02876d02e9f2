// The second row is put first, and then read at a position that is a value.

// RUN: %stock_fails 23 %s
// RUN: berth run %s --check | grep -x 23
// RUN: berth-opt --berth-compile %s | %stock 23

func.func private @move_up(%v: vector<2x2xi32>, %from: index, %to: index) -> (i32, i32) {
  %row = vector.extract %v[%from] : vector<2xi32> from vector<2x2xi32>
  %moved = vector.insert %row, %v[%to] : vector<2xi32> into vector<2x2xi32>
  %a = vector.extract %v[%to, %from] : i32 from vector<2x2xi32>
  %b = vector.extract %moved[%to, 0] : i32 from vector<2x2xi32>
  return %a, %b : i32, i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %a, %b = call @move_up(%v, %c1, %c0) : (vector<2x2xi32>, index, index) -> (i32, i32)
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
