// What a call does, summed up over the call graph, and which of the caller's
// buffers it may therefore read (Ref) or write (Mod).

// RUN: berth-opt --berth-print-aliases %s -o /dev/null | FileCheck %s --match-full-lines

!m = memref<4xi32>
memref.global "private" @state : !m

// CHECK-LABEL: function @copy
//       CHECK: call summary
//  CHECK-NEXT: argument 0: read
//  CHECK-NEXT: argument 1: written
//  CHECK-NEXT: function @save
func.func private @copy(%from: !m, %to: !m, %unused: !m) {
  memref.copy %from, %to : !m to !m
  return
}

// CHECK: call summary
// CHECK-NEXT: argument 0: read
// CHECK-NEXT: besides: writes other memory
func.func private @save(%a: !m) {
  %state = memref.get_global @state : !m
  func.call @copy(%a, %state, %a) : (!m, !m, !m) -> ()
  return
}

// CHECK-LABEL: function @choose
//       CHECK: call summary
//  CHECK-NEXT: argument 1: read
//  CHECK-NEXT: result 0: fresh, argument 1
//  CHECK-NEXT: besides: allocates
func.func private @choose(%c: i1, %a: !m) -> !m {
  %b = memref.alloc() : !m
  %either = arith.select %c, %a, %b : !m
  return %either : !m
}

// The write reaches the first argument only through the recursive call.
// CHECK-LABEL: function @recursive
//       CHECK: call summary
//  CHECK-NEXT: argument 0: written
//  CHECK-NEXT: argument 1: written
func.func private @recursive(%a: !m, %b: !m, %x: i32) {
  linalg.fill ins(%x : i32) outs(%b : !m)
  func.call @recursive(%b, %a, %x) : (!m, !m, i32) -> ()
  return
}

// CHECK-LABEL: function @caller
//       CHECK: func.call at call-summaries.mlir:[[@LINE+10]]:3
//  CHECK-NEXT: Ref memref.alloc at call-summaries.mlir:[[@LINE+6]]:8
//  CHECK-NEXT: Mod memref.alloc at call-summaries.mlir:[[@LINE+6]]:8
//  CHECK-NEXT: func.call at call-summaries.mlir:[[@LINE+8]]:3
//  CHECK-NEXT: Mod argument 1 of @caller
//  CHECK-NEXT: Ref memref.alloc at call-summaries.mlir:[[@LINE+4]]:8
func.func @caller(%c: i1, %maybeState: !m) {
  %x = memref.alloc() : !m
  %y = memref.alloc() : !m
  %z = memref.alloc() : !m
  func.call @copy(%x, %y, %z) : (!m, !m, !m) -> ()
  func.call @save(%z) : (!m) -> ()
  %r = func.call @choose(%c, %x) : (i1, !m) -> !m
  return
}
