// A buffer that is stored where the caller can reach it is never freed or
// reused, and a remark says so.

// RUN: berth compile -O1 %s -o %t --json - 2> %t.err | %plan 'kept.placement == "heap"'
// RUN: FileCheck %s < %t.err
// RUN: not grep memref.dealloc %t

// CHECK: net.py:7:1: remark: {{.*}}escapes
// CHECK: escape.mlir:[[@LINE+4]]:3: note: {{.*}}memref.store

func.func @keep(%table: memref<memref<4xi32>>) {
  %kept = memref.alloc() : memref<4xi32> loc("kept"("net.py":7:1))
  memref.store %kept, %table[] : memref<memref<4xi32>>
  return
}
