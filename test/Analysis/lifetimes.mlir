// Why each buffer is live where it is. Each op that matters is named by a
// location, which the printout gives in place of a line and a column.

// RUN: berth-opt --berth-print-lifetimes %s -o /dev/null | FileCheck %s --match-full-lines

!m = memref<4xi32>

// A lifetime starts at the first access, and has a gap before an overwrite.
// CHECK-LABEL: function @gap
//       CHECK: buffer memref.alloc at a : memref<4xi32>
//  CHECK-NEXT:   live [2, 3]
//  CHECK-NEXT:     from linalg.fill at fill, which overwrites it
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

func.func @escapes(%table: memref<!m>) {
  %a = memref.alloc() : !m loc("a")
  memref.store %a, %table[] : memref<!m> loc("store")
  return
}

func.func @address(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  %p = memref.extract_aligned_pointer_as_index %a : !m -> index loc("pointer")
  memref.copy %in, %in : !m to !m
  return loc("end")
}

func.func @task(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  %token = async.execute {
    memref.copy %in, %a : !m to !m
    async.yield
  } loc("task")
  async.await %token : !async.token loc("wait")
  return
}

func.func @parallel(%in: !m) {
  %a = memref.alloc() : !m loc("a")
  scf.forall (%i) in (4) {
    %x = memref.load %in[%i] : !m
    memref.store %x, %a[%i] : !m loc("store")
  } loc("threads")
  return
}
