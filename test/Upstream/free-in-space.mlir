// A buffer of memory space 1 is freed.

// RUN: %stock_fails 7 %s "error:"
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

func.func @main() -> i32 {
  %i7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<i32, 1>
  memref.store %i7, %m[] : memref<i32, 1>
  %a = memref.load %m[] : memref<i32, 1>
  memref.dealloc %m : memref<i32, 1>
  return %a : i32
}
