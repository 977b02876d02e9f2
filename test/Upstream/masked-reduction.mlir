// The maximum of -5 alone, and sums over no dimension of which the mask lets one
// through.

// RUN: %stock_fails 521 %s
// RUN: berth run %s --check | grep -x 521
// RUN: berth-opt --berth-compile %s | %stock 521

func.func @main() -> i32 {
  %mask = vector.constant_mask [1] : vector<2xi1>
  %v = arith.constant dense<[-5.0, 3.0]> : vector<2xf32>
  %most = vector.mask %mask { vector.reduction <maximumf>, %v : vector<2xf32> into f32 } : vector<2xi1> -> f32
  %size = arith.negf %most : f32
  %a = arith.fptosi %size : f32 to i32
  %ones = arith.constant dense<1> : vector<2xi32>
  %sums = vector.mask %mask {
    vector.multi_reduction <add>, %ones, %ones [] : vector<2xi32> to vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  %b = vector.extract %sums[0] : i32 from vector<2xi32>
  %c = vector.extract %sums[1] : i32 from vector<2xi32>
  %digits = vector.from_elements %a, %b, %c : vector<3xi32>
  %places = arith.constant dense<[100, 10, 1]> : vector<3xi32>
  %terms = arith.muli %digits, %places : vector<3xi32>
  %number = vector.reduction <add>, %terms : vector<3xi32> into i32
  return %number : i32
}
