// -berth-print-placement says why a buffer is not in the arena, and where and
// under which guard it is freed.

// RUN: berth-opt -berth-print-placement %s -o /dev/null | FileCheck %s

!any = memref<?xf32>

// CHECK-LABEL: function @guarded
// CHECK-NEXT:    buffer new, memref.alloc at new : memref<?xf32>
// CHECK-NEXT:      storage: heap, since its size depends on data, or grows in a loop
// CHECK-NEXT:        hint: compute it from arguments, or cap it with 'arith.minui'
// CHECK-NEXT:      size: not known on entry
// CHECK-NEXT:      live:
// CHECK-NEXT:    free of scf.if at print-storage.mlir:[[#@LINE+4]]:8
// CHECK-NEXT:      after memref.copy at print-storage.mlir:[[#@LINE+10]]:3
// CHECK-NEXT:      unless it is the buffer of argument 0 of @guarded
func.func @guarded(%x: !any, %size: memref<index>, %c: i1) {
  %r = scf.if %c -> !any {
    %n = memref.load %size[] : memref<index>
    %new = memref.alloc(%n) : !any loc("new")
    scf.yield %new : !any
  } else {
    scf.yield %x : !any
  }
  memref.copy %r, %x : !any to !any
  return
}

// No address tells a loaded buffer from one of Berth's.

// CHECK-LABEL: function @indicated
// CHECK:         free of scf.if at
// CHECK-NEXT:      after memref.copy at
// CHECK-NEXT:      if its ownership indicator is true
func.func @indicated(%x: !any, %table: memref<!any>, %size: memref<index>, %c: i1) {
  %r = scf.if %c -> !any {
    %n = memref.load %size[] : memref<index>
    %new = memref.alloc(%n) : !any
    scf.yield %new : !any
  } else {
    %loaded = memref.load %table[] : memref<!any>
    scf.yield %loaded : !any
  }
  memref.copy %r, %x : !any to !any
  return
}

// CHECK-LABEL: function @escaping
// CHECK-NEXT:    buffer kept,
// CHECK-NEXT:      storage: unmanaged, since it escapes, so it is never freed or reused
// CHECK-NEXT:        because of memref.store at print-storage.mlir:[[#@LINE+4]]:3
// CHECK-NOT:     free of
func.func @escaping(%table: memref<memref<4xf32>>) {
  %kept = memref.alloc() : memref<4xf32> loc("kept")
  memref.store %kept, %table[] : memref<memref<4xf32>>
  return
}
