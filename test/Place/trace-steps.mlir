// The debug type berth-place says why each preparation step takes or declines a
// buffer, and then prints the decision.

// RUN: berth-opt -berth-place=reuse-results --debug-only=berth-place %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

!row = memref<16xf32>

// CHECK-LABEL: preparing @stack
// CHECK: hoisting an alloca: small: it is now made once
// CHECK: moving off the stack: small: declined, since it is small, and made once
// CHECK: moving off the stack: large: it is now an allocation
// CHECK: function @stack
// CHECK: buffer large,
func.func @stack(%n: index, %zero: f32) {
  affine.for %i = 0 to %n {
    %small = memref.alloca() : !row loc("small")
    %large = memref.alloca() : memref<4096xf32> loc("large")
    linalg.fill ins(%zero : f32) outs(%small : !row)
    linalg.fill ins(%zero : f32) outs(%large : memref<4096xf32>)
  }
  return
}

// CHECK-LABEL: preparing @parallel
// CHECK: slicing per iteration: many: declined, since its loops have more than 64 iterations
// CHECK: slicing per iteration: dynamic: declined, since an op around it is no loop with constant index bounds
// CHECK: slicing per iteration: huge: declined, since the slices of its loop would take more than 1 MiB
// CHECK: slicing per iteration: few: it takes one of 4 slices
func.func @parallel(%n: index, %x: !row, %zero: f32) {
  scf.forall (%i) in (65) {
    %many = memref.alloc() : !row loc("many")
    memref.copy %x, %many : !row to !row
  }
  scf.forall (%i) in (%n) {
    %dynamic = memref.alloc() : !row loc("dynamic")
    memref.copy %x, %dynamic : !row to !row
  }
  scf.forall (%i) in (4) {
    %few = memref.alloc() : !row loc("few")
    %huge = memref.alloc() : memref<65536xf32> loc("huge")
    memref.copy %x, %few : !row to !row
    linalg.fill ins(%zero : f32) outs(%huge : memref<65536xf32>)
  }
  return
}

// CHECK-LABEL: preparing @carried
// CHECK: copying a result: {{.*}}: it is one of several buffers
// CHECK: multi-buffering: new: it takes one of 2 slots
func.func @carried(%n: index) -> !row {
  %first = memref.alloc() : !row
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> !row {
    %new = memref.alloc() : !row loc("new")
    memref.copy %old, %new : !row to !row
    affine.yield %new : !row
  }
  return %last : !row
}

// CHECK-LABEL: preparing @exclusive
// CHECK: multi-buffering: short: shares no slots with its phi web, since on the heap, exclusive results take only what the one that runs needs
func.func @exclusive(%c: i1) -> memref<?xf32> {
  %r = scf.if %c -> memref<?xf32> {
    %short = memref.alloc() : memref<4xf32> loc("short")
    %cast = memref.cast %short : memref<4xf32> to memref<?xf32>
    scf.yield %cast : memref<?xf32>
  } else {
    %long = memref.alloc() : !row
    %cast = memref.cast %long : !row to memref<?xf32>
    scf.yield %cast : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: preparing @callee
// CHECK: hoisting a result: unbounded: declined, since it is no managed allocation whose size is known on entry
// CHECK: hoisting a result: fixed: the callers now allocate it
func.func private @callee(%size: memref<index>) -> (!row, memref<?xf32>) {
  %n = memref.load %size[] : memref<index>
  %fixed = memref.alloc() : !row loc("fixed")
  %unbounded = memref.alloc(%n) : memref<?xf32> loc("unbounded")
  return %fixed, %unbounded : !row, memref<?xf32>
}

// CHECK-LABEL: preparing @caller
// CHECK: output reuse: fixed: not in result 0, since the two are live at once
func.func @caller(%size: memref<index>) -> !row {
  %fixed, %unbounded = call @callee(%size) : (memref<index>) -> (!row, memref<?xf32>)
  %out = memref.alloc() : !row
  memref.copy %fixed, %out : !row to !row
  return %out : !row
}
