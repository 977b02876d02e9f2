// Outside a loop, the ops of a region stay as they are, however deep it is.

// RUN: berth run %s --check | grep -x 3
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl.
// CHECK: affine.for
// CHECK-NEXT: affine.store

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %three = arith.constant 3 : i32
  %c4 = arith.constant 4 : index
  %x = memref.alloc() : memref<4xi32>
  %cell = memref.alloc() : memref<index>
  memref.store %c4, %cell[] : memref<index>
  "krnl.region"() ({
    %n = memref.load %cell[] : memref<index>
    "krnl.region"() ({
      affine.for %i = 0 to %n {
        affine.store %three, %x[%i] : memref<4xi32>
      }
    }) : () -> ()
  }) : () -> ()
  %result = memref.load %x[%c3] : memref<4xi32>
  return %result : i32
}
