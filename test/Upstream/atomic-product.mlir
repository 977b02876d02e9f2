// The product is stored, and the old value returned.

// RUN: %stock_fails 26 %s
// RUN: berth run %s --check | grep -x 26
// RUN: berth-opt --berth-compile %s | %stock 26

func.func @main() -> i32 {
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %m = memref.alloca() : memref<i32>
  memref.store %i2, %m[] : memref<i32>
  %old = memref.atomic_rmw muli %i3, %m[] : (i32, memref<i32>) -> i32
  %new = memref.load %m[] : memref<i32>
  %digits = vector.from_elements %old, %new : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
