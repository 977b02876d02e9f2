// Groups with two dynamic sizes, and with a size of 0.

// RUN: %stock_fails 43 %s
// RUN: berth run %s --check | grep -x 43

memref.global @m : memref<6xi32> = dense<[0, 1, 2, 3, 4, 5]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.get_global @m : memref<6xi32>
  %flat = memref.cast %m : memref<6xi32> to memref<?xi32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [%c3, %c2] : memref<?xi32> into memref<?x?xi32>
  %a = memref.load %rows[%c2, %c0] : memref<?x?xi32>
  %none = memref.alloc(%c0) : memref<?xi32>
  %empty = memref.expand_shape %none [[0, 1]] output_shape [%c3, 0] : memref<?xi32> into memref<?x0xi32>
  %count = memref.dim %empty, %c0 : memref<?x0xi32>
  %b = arith.index_cast %count : index to i32
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
