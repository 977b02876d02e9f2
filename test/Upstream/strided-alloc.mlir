// An allocation has strides.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<2xi32, strided<[3], offset: 1>>
  memref.store %i7, %m[%c1] : memref<2xi32, strided<[3], offset: 1>>
  %a = memref.load %m[%c1] : memref<2xi32, strided<[3], offset: 1>>
  return %a : i32
}
