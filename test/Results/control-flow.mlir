// Each function first adds up a temporary of 16 elements, then makes its result.

// RUN: split-file %s %t
// RUN: cat %t/callees.mlir %t/caller.mlir > %t/whole.mlir
// RUN: %returns 328 %t/whole.mlir
// RUN: berth compile -O2 %t/callees.mlir -o %t/planned.mlir
// RUN: berth verify %t/planned.mlir 2>&1 | not grep unproven
// RUN: FileCheck %s < %t/planned.mlir
// RUN: bash %S/Inputs/called.sh 328 %t/planned.mlir %t/caller.mlir

// A callee's buffers are listed with their places in the result.
// RUN: berth compile -O2 %t/callees.mlir --entry made_by_callee -o /dev/null --json - \
// RUN:   | %plan 'arena_bytes == 0' '[b.in_result for b in buffers if b.name == "@sum/terms"] == [0]'

//--- callees.mlir
func.func private @sum(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0 : i32
  %terms = memref.alloc() : memref<16xi32> loc("terms")
  linalg.fill ins(%x : i32) outs(%terms : memref<16xi32>)
  %sum = scf.for %i = %c0 to %c16 step %c1 iter_args(%sofar = %zero) -> i32 {
    %term = memref.load %terms[%i] : memref<16xi32>
    %next = arith.addi %sofar, %term : i32
    scf.yield %next : i32
  }
  return %sum : i32
}

func.func private @make(%x: i32) -> memref<16xi32> {
  %out = memref.alloc() : memref<16xi32>
  linalg.fill ins(%x : i32) outs(%out : memref<16xi32>)
  return %out : memref<16xi32>
}

// CHECK-LABEL: func.func @made_by_callee
// CHECK: memref.alloc() {{.*}}berth.result
// CHECK-NOT: {{memref.(de)?alloc}}
func.func @made_by_callee(%x: i32) -> memref<16xi32> {
  %sum = call @sum(%x) : (i32) -> i32
  %out = call @make(%sum) : (i32) -> memref<16xi32>
  return %out : memref<16xi32>
}

// Each return has an allocation of its own, and both become the one host.
// CHECK-LABEL: func.func @early_return
// CHECK: memref.alloc() {{.*}}berth.result
// CHECK-NOT: {{memref.(de)?alloc}}
func.func @early_return(%x: i32, %early: i1) -> memref<16xi32> {
  cf.cond_br %early, ^early, ^late
^early:
  %same = memref.alloc() : memref<16xi32>
  linalg.fill ins(%x : i32) outs(%same : memref<16xi32>)
  return %same : memref<16xi32>
^late:
  %sum = call @sum(%x) : (i32) -> i32
  %out = memref.alloc() : memref<16xi32>
  linalg.fill ins(%sum : i32) outs(%out : memref<16xi32>)
  return %out : memref<16xi32>
}

// CHECK-LABEL: func.func @made_in_branches
// CHECK: memref.alloc() {{.*}}berth.result
// CHECK-NOT: {{memref.(de)?alloc}}
func.func @made_in_branches(%x: i32, %which: i1) -> memref<16xi32> {
  %sum = call @sum(%x) : (i32) -> i32
  %out = scf.if %which -> memref<16xi32> {
    %a = memref.alloc() : memref<16xi32>
    linalg.fill ins(%x : i32) outs(%a : memref<16xi32>)
    scf.yield %a : memref<16xi32>
  } else {
    %b = memref.alloc() : memref<16xi32>
    linalg.fill ins(%sum : i32) outs(%b : memref<16xi32>)
    scf.yield %b : memref<16xi32>
  }
  return %out : memref<16xi32>
}

// One path returns a buffer of a size that is not static, so there is no host.
// CHECK-LABEL: func.func @not_surely_returned
// CHECK-NOT: berth.result
func.func @not_surely_returned(%x: i32, %which: i1) -> memref<?xi32> {
  %sum = call @sum(%x) : (i32) -> i32
  cf.cond_br %which, ^static, ^dynamic
^static:
  %a = memref.alloc() : memref<16xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<16xi32>)
  %erased = memref.cast %a : memref<16xi32> to memref<?xi32>
  return %erased : memref<?xi32>
^dynamic:
  %size = arith.index_cast %sum : i32 to index
  %b = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%sum : i32) outs(%b : memref<?xi32>)
  return %b : memref<?xi32>
}

// The result is written in the first iteration, and live in all later ones.
// CHECK-LABEL: func.func @written_in_loop
// CHECK-NOT: berth.result
func.func @written_in_loop(%x: i32) -> memref<16xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %out = memref.alloc() : memref<16xi32>
  scf.for %i = %c0 to %c16 step %c1 {
    %sum = func.call @sum(%x) : (i32) -> i32
    memref.store %sum, %out[%i] : memref<16xi32>
  }
  return %out : memref<16xi32>
}

//--- caller.mlir
func.func private @take(%result: memref<16xi32>, %sofar: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %first = memref.load %result[%c0] : memref<16xi32>
  %next = arith.addi %sofar, %first : i32
  return %next : i32
}

// 4 + 64 + 4 + 64 + 64 + 64 + 64 = 328
func.func @main() -> i32 {
  %x = arith.constant 4 : i32
  %yes = arith.constant true
  %no = arith.constant false
  %r1 = call @early_return(%x, %yes) : (i32, i1) -> memref<16xi32>
  %r2 = call @early_return(%x, %no) : (i32, i1) -> memref<16xi32>
  %r3 = call @made_in_branches(%x, %yes) : (i32, i1) -> memref<16xi32>
  %r4 = call @made_in_branches(%x, %no) : (i32, i1) -> memref<16xi32>
  %r5 = call @made_by_callee(%x) : (i32) -> memref<16xi32>
  %r6 = call @written_in_loop(%x) : (i32) -> memref<16xi32>
  %r7 = call @not_surely_returned(%x, %no) : (i32, i1) -> memref<?xi32>
  %c15 = arith.constant 15 : index
  %s0 = memref.load %r7[%c15] : memref<?xi32>
  %s1 = call @take(%r1, %s0) : (memref<16xi32>, i32) -> i32
  %s2 = call @take(%r2, %s1) : (memref<16xi32>, i32) -> i32
  %s3 = call @take(%r3, %s2) : (memref<16xi32>, i32) -> i32
  %s4 = call @take(%r4, %s3) : (memref<16xi32>, i32) -> i32
  %s5 = call @take(%r5, %s4) : (memref<16xi32>, i32) -> i32
  %s6 = call @take(%r6, %s5) : (memref<16xi32>, i32) -> i32
  memref.dealloc %r1 : memref<16xi32>
  memref.dealloc %r2 : memref<16xi32>
  memref.dealloc %r3 : memref<16xi32>
  memref.dealloc %r4 : memref<16xi32>
  memref.dealloc %r5 : memref<16xi32>
  memref.dealloc %r6 : memref<16xi32>
  memref.dealloc %r7 : memref<?xi32>
  return %s6 : i32
}
