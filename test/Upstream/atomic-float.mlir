// A float is squared atomically.

// RUN: %stock_fails 9 %s "llvm.cmpxchg"
// RUN: berth run %s --check | grep -x 9

func.func @main() -> i32 {
  %m = memref.alloca() : memref<f32>
  %three = arith.constant 3.0 : f32
  memref.store %three, %m[] : memref<f32>
  memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    %square = arith.mulf %old, %old : f32
    memref.atomic_yield %square : f32
  }
  %new = memref.load %m[] : memref<f32>
  %a = arith.fptosi %new : f32 to i32
  return %a : i32
}
