// A buffer is laid out in tiles of 2 by 2.

// RUN: %stock_fails 75 %s
// RUN: berth run %s --check | grep -x 75

!tiled = memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>>

func.func @main() -> i32 {
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %m = memref.alloc() : !tiled
  affine.store %i7, %m[1, 2] : !tiled
  affine.store %i5, %m[2, 1] : !tiled
  %a = affine.load %m[1, 2] : !tiled
  %b = affine.load %m[2, 1] : !tiled
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
