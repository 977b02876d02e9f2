// A buffer shrinks from 4 elements to 2, and keeps the first.

// RUN: %stock_fails 7 %s "error:"
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<4xi32>
  memref.store %i7, %m[%c0] : memref<4xi32>
  %small = memref.realloc %m : memref<4xi32> to memref<2xi32>
  %a = memref.load %small[%c0] : memref<2xi32>
  memref.dealloc %small : memref<2xi32>
  return %a : i32
}
