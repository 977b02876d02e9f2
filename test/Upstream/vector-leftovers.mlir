// The first two rows sum to 6, and so does a scan of 1, 2 and 3.

// RUN: %stock_fails 66 %s
// RUN: berth run %s --check | grep -x 66

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[[0, 1], [2, 3], [4, 5]]> : tensor<3x2xi32>
  %mask = vector.create_mask %c2, %c2 : vector<3x2xi1>
  %lanes = vector.mask %mask {
    vector.transfer_read %t[%c0, %c0], %i0 : tensor<3x2xi32>, vector<3x2xi32>
  } : vector<3x2xi1> -> vector<3x2xi32>
  %a = vector.multi_reduction <add>, %lanes, %i0 [0, 1] : vector<3x2xi32> to i32
  %v = arith.constant dense<[[1, 2, 3]]> : vector<1x3xi32>
  %zero = arith.constant dense<0> : vector<1xi32>
  %sums, %total = vector.scan <add>, %v, %zero {inclusive = true, reduction_dim = 1 : i64}
    : vector<1x3xi32>, vector<1xi32>
  %b = vector.extract %sums[0, 2] : i32 from vector<1x3xi32>
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
