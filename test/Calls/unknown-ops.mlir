// An op that we do not know may run its region in any way. What it is given
// lives throughout, and what it allocates is on the heap, and is freed.

// DEFINE: %{compile} = berth compile -O1 --allow-unregistered-dialect
// RUN: %{compile} %s -o %t --json - 2>%t.said | %plan \
// RUN:   '[(b.name, b.placement) for b in buffers] == [("@work/outer", "fixed"), ("@work/inner", "heap")]'
// RUN: grep "its region may run several times at once; allocate it outside the op" %t.said
// RUN: %{compile} %t | FileCheck %s

// CHECK: "my.use"
// CHECK-NEXT: memref.dealloc

func.func @work(%out: memref<4xi32>) {
  %outer = memref.alloc() : memref<4xi32> loc("outer")
  "my.threads"() ({
    %inner = memref.alloc() : memref<4xi32> loc("inner")
    "my.use"(%outer, %inner) : (memref<4xi32>, memref<4xi32>) -> ()
    "my.end"() : () -> ()
  }) : () -> ()
  return
}

func.func @main(%out: memref<4xi32>) {
  call @work(%out) : (memref<4xi32>) -> ()
  return
}
