// A scope has a stack buffer and a loop.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %a = memref.alloca_scope -> i32 {
    %m = memref.alloca() : memref<2xi32>
    scf.for %i = %c0 to %c2 step %c1 {
      memref.store %i7, %m[%i] : memref<2xi32>
    }
    %x = memref.load %m[%c1] : memref<2xi32>
    memref.alloca_scope.return %x : i32
  }
  return %a : i32
}
