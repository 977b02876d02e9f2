// A loop that never runs may hold any bounds.

// RUN: %stock_fails 4 %s
// RUN: berth run %s --check | grep -x 4
// RUN: berth-opt --berth-compile %s | %stock 4

memref.global @digits : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() -> i32 {
  %i9 = arith.constant 9 : i32
  %digits = memref.get_global @digits : memref<4xi32>
  affine.for %i = 0 to 0 {
    affine.for %j = max affine_map<(i) -> (i - 3, -3)>(%i) to 1 {
      affine.store %i9, %digits[%j + 3] : memref<4xi32>
    }
  }
  %a = affine.load %digits[3] : memref<4xi32>
  return %a : i32
}
