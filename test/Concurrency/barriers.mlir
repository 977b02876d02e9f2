// A buffer's first write moves down to its first read, but not across an op of
// unknown effects, which may be a barrier.

// RUN: berth-opt --berth-shrink --allow-unregistered-dialect %s | FileCheck %s

func.func private @meet() {
  "acme.barrier"() : () -> ()
  return
}

// CHECK-LABEL: @stays
// CHECK: memref.store
// CHECK-NEXT: call @meet
func.func @stays(%v: i32, %i: index) -> i32 {
  %m = memref.alloc() : memref<64xi32>
  memref.store %v, %m[%i] : memref<64xi32>
  call @meet() : () -> ()
  %x = memref.load %m[%i] : memref<64xi32>
  return %x : i32
}

// CHECK-LABEL: @moves
// CHECK: arith.muli
// CHECK: memref.store
func.func @moves(%v: i32, %i: index) -> i32 {
  %m = memref.alloc() : memref<64xi32>
  memref.store %v, %m[%i] : memref<64xi32>
  %j = arith.muli %i, %i : index
  %x = memref.load %m[%j] : memref<64xi32>
  return %x : i32
}
