// A function that is called through a value gets its arena from the heap. A budget
// does not count that, and must say so.

// RUN: berth compile %s --budget 1KiB -o /dev/null 2>&1 | FileCheck %s
// CHECK: warning: the arena of 'main' fits, but the budget does not count 1 buffer on the heap
// CHECK: note: @callee, 'memref<4096xi8>', 4,096 bytes

// RUN: berth run %s --check | grep -x 9

func.func private @callee(%i: index) -> i32 {
  %nine = arith.constant 9 : i32
  %m = memref.alloc() : memref<1024xi32>
  memref.store %nine, %m[%i] : memref<1024xi32>
  %x = memref.load %m[%i] : memref<1024xi32>
  return %x : i32
}

func.func private @apply(%f: (index) -> i32) -> i32 {
  %c3 = arith.constant 3 : index
  %x = call_indirect %f(%c3) : (index) -> i32
  return %x : i32
}

func.func @main() -> i32 {
  %f = constant @callee : (index) -> i32
  %x = call @apply(%f) : ((index) -> i32) -> i32
  return %x : i32
}
