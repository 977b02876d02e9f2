// The mask lets only the first row of the constant be written.

// RUN: %stock_fails 53 %s
// RUN: berth run %s --check | grep -x 53
// RUN: berth-opt --berth-compile %s | %stock 53

!square = tensor<2x2xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<3> : !square
  %all = arith.constant dense<5> : vector<2x2xi32>
  %mask = vector.constant_mask [1, 2] : vector<2x2xi1>
  %u = vector.mask %mask {
    vector.transfer_write %all, %t[%c0, %c0] : vector<2x2xi32>, !square
  } : vector<2x2xi1> -> !square
  %a = tensor.extract %u[%c0, %c0] : !square
  %b = tensor.extract %u[%c1, %c0] : !square
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
