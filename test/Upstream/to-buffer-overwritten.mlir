// The insertion does not show in the memref.

// RUN: %stock_fails 34 %s
// RUN: berth run %s --check | grep -x 34
// RUN: berth-opt --berth-compile %s | %stock 34

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.splat %i3 : tensor<2xi32>
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %u = tensor.insert %i4 into %t[%c0] : tensor<2xi32>
  %old = memref.load %m[%c0] : memref<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  %digits = vector.from_elements %old, %new : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
