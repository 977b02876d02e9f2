// Each iteration makes a buffer for a task, which is awaited only after the loop.
// The task frees it, after it has slept and read it: 0 + 1 + ... + 7.

// RUN: bash %inputs/threads.sh 28 %s
// RUN: berth compile %s -o %t 2>&1 | FileCheck %s --check-prefix=SAID --implicit-check-not="does not free"
// RUN: FileCheck %s --input-file %t
// RUN: berth compile %t 2> /dev/null | FileCheck %s

// SAID: remark: this 'memref<64xi32>' stays on the heap: a task that may outlive its scope frees it

// CHECK: %[[M:.*]] = memref.alloc(){{.*}} : memref<64xi32>
// CHECK: async.execute
// CHECK: memref.atomic_rmw
// CHECK-NEXT: memref.dealloc %[[M]]
// CHECK-NEXT: async.yield
// CHECK-NOT: memref.dealloc %[[M]]

func.func private @usleep(i32) -> i32

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i32
  %micros = arith.constant 5000 : i32
  %sum = memref.alloca() : memref<i32>
  memref.store %zero, %sum[] : memref<i32>
  %group = async.create_group %c8 : !async.group
  scf.for %i = %c0 to %c8 step %c1 {
    %m = memref.alloc() : memref<64xi32>
    %number = arith.index_cast %i : index to i32
    linalg.fill ins(%number : i32) outs(%m : memref<64xi32>)
    %token = async.execute {
      %ignored = func.call @usleep(%micros) : (i32) -> i32
      %x = memref.load %m[%c8] : memref<64xi32>
      %old = memref.atomic_rmw addi %x, %sum[] : (i32, memref<i32>) -> i32
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  %all = memref.load %sum[] : memref<i32>
  return %all : i32
}
