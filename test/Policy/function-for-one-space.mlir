// Only memory space 1 has functions of its own.

// RUN: berth compile --alloc-fn 1=take --free-fn 1=give %s -o %t
// RUN: FileCheck %s < %t
// RUN: berth run --check %t | grep -x 1

// CHECK-LABEL: func.func @main
// CHECK: memref.alloc() {{.*}} : memref<64xi8>
// CHECK: call @take.{{.*}} -> memref<64xi8, 1>
// CHECK: memref.copy
// CHECK: memref.dealloc {{.*}} : memref<64xi8>
// CHECK: call @give.{{.*}} (memref<64xi8, 1>)

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %slow = memref.alloc() : memref<4xi32>
  %fast = memref.alloc() : memref<4xi32, 1>
  linalg.fill ins(%one : i32) outs(%slow : memref<4xi32>)
  memref.copy %slow, %fast : memref<4xi32> to memref<4xi32, 1>
  %result = memref.load %fast[%c1] : memref<4xi32, 1>
  return %result : i32
}
