// Why each buffer is live where it is. Each op that matters is named by a
// location, which the printout gives in place of a line and a column.

// RUN: berth-opt --berth-print-lifetimes %s -o /dev/null | FileCheck %s --match-full-lines

!m = memref<4xi32>

// A lifetime starts at the first access, and has a gap before an overwrite.
// CHECK-LABEL: function @gap
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   live [2, 3]
//  CHECK-NEXT:     from memref.copy at set, which overwrites it
//  CHECK-NEXT:     to   memref.copy at get, which reads it
//  CHECK-NEXT:   live [5, 6]
//  CHECK-NEXT:     from memref.copy at reset, which overwrites it
//  CHECK-NEXT:     to   memref.copy at again, which reads it
func.func @gap(%in: !m, %out: !m) {
  %a = memref.alloc() : !m loc("a")
  memref.copy %in, %a : !m to !m loc("set")
  memref.copy %a, %out : !m to !m loc("get")
  memref.copy %in, %out : !m to !m
  memref.copy %in, %a : !m to !m loc("reset")
  memref.copy %a, %out : !m to !m loc("again")
  memref.dealloc %a : !m
  return
}

// A buffer is live throughout a loop that reads it, and not in a branch that
// has no use for it.
// CHECK-LABEL: function @control
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   live [2, 3]
//  CHECK-NEXT:     from memref.copy at set, which overwrites it
//  CHECK-NEXT:     to   scf.if at if, on the way to memref.copy at get, which reads it
//  CHECK-NEXT:   live [7, 12]
//  CHECK-NEXT:     from the start of the block of scf.for at loop, reached from memref.copy at set, which overwrites it
//  CHECK-NEXT:     to   scf.yield at latch, on the way to memref.copy at get, which reads it
func.func @control(%in: !m, %out: !m, %c: i1, %n: index) {
  %a = memref.alloc() : !m loc("a")
  memref.copy %in, %a : !m to !m loc("set")
  scf.if %c {
    memref.copy %in, %out : !m to !m
  } else {
    scf.for %i = %n to %n step %n {
      memref.copy %a, %out : !m to !m loc("get")
      memref.copy %in, %out : !m to !m
      scf.yield loc("latch")
    } loc("loop")
  } loc("if")
  return
}

// A value that carries a buffer out of its owner's scope takes ownership. With
// two instances in use at once, the lifetime follows the owners.
// CHECK-LABEL: function @carried
//       CHECK: owner scf.for at loop
//  CHECK-NEXT:   live [7, 9], last needed by memref.copy at get
//  CHECK-NEXT:   lends to memref.cast at view
//  CHECK-NEXT: owner argument 1 of scf.for at loop
//  CHECK-NEXT:   live [3, 5], last needed by memref.copy at step
//  CHECK-NEXT: owner memref.alloc at new
//  CHECK-NEXT:   live [4, 6], passed on by scf.yield at latch
//       CHECK: buffer memref.alloc at new : memref<4xi32>
//  CHECK-NEXT:   is allocated again while an earlier instance is in use
//  CHECK-NEXT:   live [3, 9]
//  CHECK-NEXT:     from argument 1 of scf.for at loop, which owns it
//  CHECK-NEXT:     to   memref.copy at get, the last to need its owner
func.func @carried(%in: !m, %n: index) {
  %first = memref.alloc() : !m loc("first")
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m loc("new")
    memref.copy %old, %new : !m to !m loc("step")
    scf.yield %new : !m loc("latch")
  } loc("loop")
  %view = memref.cast %last : !m to memref<?xi32> loc("view")
  memref.copy %view, %in : memref<?xi32> to !m loc("get")
  return
}

// CHECK-LABEL: function @escapes
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   escapes at memref.store at store
//  CHECK-NEXT:   live [1, 3]
//  CHECK-NEXT:     from memref.alloc at a, which owns it
//  CHECK-NEXT:     to   the end of the function, as it escapes
func.func @escapes(%table: memref<!m>) {
  %a = memref.alloc() : !m loc("a")
  memref.store %a, %table[] : memref<!m> loc("store")
  return
}

// CHECK-LABEL: function @address
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   address taken by memref.extract_aligned_pointer_as_index at pointer
//  CHECK-NEXT:   live [1, 4]
//  CHECK-NEXT:     from memref.alloc at a, which owns it
//  CHECK-NEXT:     to   func.return at end, where its address goes out of scope
func.func @address(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index loc("pointer")
  memref.copy %in, %in : !m to !m
  return loc("end")
}

// CHECK-LABEL: function @task
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   used between its accesses, because of async.execute at task
//  CHECK-NEXT:   live [1, 7]
//  CHECK-NEXT:     from memref.alloc at a, which owns it
//  CHECK-NEXT:     to   async.await at wait, which waits for the work on it
func.func @task(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  %token = async.execute {
    memref.copy %in, %a : !m to !m
    async.yield
  } loc("task")
  async.await %token : !async.token loc("wait")
  return
}

// An unordered op is one step.
// CHECK-LABEL: function @parallel
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   live [2, 9]
//  CHECK-NEXT:     from memref.store at store, which writes it at any time during scf.forall at threads
func.func @parallel(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  scf.forall (%i) in (4) {
    %x = memref.load %in[%i] : !m
    memref.store %x, %a[%i] : !m loc("store")
  } loc("threads")
  return
}
