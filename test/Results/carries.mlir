// Of the buffers that a loop carries, only those that change stay.

// RUN: berth-opt --berth-place=reuse-results %s | FileCheck %s
// RUN: %returns 4 %s

// CHECK: scf.for {{.*}} -> (memref<i32>) {
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  memref.store %one, %a[] : memref<i32>
  memref.store %two, %b[] : memref<i32>
  %last:3 = scf.for %i = %c0 to %c2 step %c1 iter_args(%same = %a, %changes = %b, %reset = %b)
      -> (memref<i32>, memref<i32>, memref<i32>) {
    scf.yield %same, %same, %b : memref<i32>, memref<i32>, memref<i32>
  }
  %x = memref.load %last#0[] : memref<i32>
  %y = memref.load %last#1[] : memref<i32>
  %z = memref.load %last#2[] : memref<i32>
  %xy = arith.addi %x, %y : i32
  %sum = arith.addi %xy, %z : i32
  return %sum : i32
}
