// A column, whose width of 1 is a value, is flattened.

// RUN: %stock_fails 4 %s
// RUN: berth run %s --check | grep -x 4

memref.global @m : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func private @second(%height: index, %width: index) -> i32 {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @m : memref<2x3xi32>
  %column = memref.subview %m[0, 0] [%height, %width] [1, 1] : memref<2x3xi32> to memref<?x?xi32, strided<[3, 1]>>
  %flat = memref.collapse_shape %column [[0, 1]] : memref<?x?xi32, strided<[3, 1]>> into memref<?xi32, strided<[?]>>
  %x = memref.load %flat[%c1] : memref<?xi32, strided<[?]>>
  return %x : i32
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = call @second(%c2, %c1) : (index, index) -> i32
  return %a : i32
}
