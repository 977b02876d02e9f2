// What the buffer rewrites expect of placement is true of the plan.

// RUN: berth-opt --berth-print-access-lists %s -o /dev/null > %t.lists
// RUN: FileCheck %s < %t.lists
// RUN: berth compile %s -O1 --entry static -o /dev/null --json %t.json
// RUN: %python %inputs/forecast.py %t.lists %t.json

// The plan has buffers on the heap and in slots, which a wrong forecast would miss.
// RUN: sed 's/temporaries: yes/temporaries: no/; s/longer: no/longer: yes/' %t.lists > %t.wrong
// RUN: not %python %inputs/forecast.py %t.wrong %t.json 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: is on the heap
// WRONG: needs several slots

!m = memref<64xi32>
!any = memref<?xi32>

// CHECK-LABEL: function @static
//  CHECK-NEXT:   may have heap temporaries: no
//       CHECK:   memref.alloc at forecast.mlir:[[@LINE+5]]:8
//  CHECK-NEXT:     overwritten by memref.copy
//  CHECK-NEXT:     read by memref.copy
//  CHECK-NEXT:     can live longer: yes, can start earlier: yes
func.func @static(%in: !m, %out: !m) {
  %a = memref.alloc() : !m
  memref.copy %in, %a : !m to !m
  memref.copy %a, %out : !m to !m
  return
}

// CHECK-LABEL: function @sized_on_entry
//  CHECK-NEXT:   may have heap temporaries: no
func.func @sized_on_entry(%x: i32, %n: index, %k: index) -> i32 {
  %size = arith.muli %n, %k : index
  %a = memref.alloc(%size) : !any
  linalg.fill ins(%x : i32) outs(%a : !any)
  %y = memref.load %a[%k] : !any
  return %y : i32
}

// A result that started earlier would be on the heap beside the temporary.
// CHECK-LABEL: function @sized_by_data
//  CHECK-NEXT:   may have heap temporaries: yes
//       CHECK:   returned
//       CHECK:     can live longer: yes, can start earlier: no
func.func @sized_by_data(%x: i32, %size: memref<index>) -> !m {
  %n = memref.load %size[] : memref<index>
  %a = memref.alloc(%n) : !any
  linalg.fill ins(%x : i32) outs(%a : !any)
  %y = memref.load %a[%n] : !any
  %result = memref.alloc() : !m
  linalg.fill ins(%y : i32) outs(%result : !m)
  return %result : !m
}

// CHECK-LABEL: function @branches
//  CHECK-NEXT:   may have heap temporaries: no
//       CHECK:   scf.if at
//  CHECK-NEXT:     read by
//  CHECK-NEXT:     can live longer: yes
func.func @branches(%c: i1, %in: !m, %out: !m, %x: i32) {
  %r = scf.if %c -> !m {
    %a = memref.alloc() : !m
    memref.copy %in, %a : !m to !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    linalg.fill ins(%x : i32) outs(%b : !m)
    scf.yield %b : !m
  }
  memref.copy %r, %out : !m to !m
  return
}

// CHECK-LABEL: function @carried
//   CHECK-NOT:     can live longer: yes
func.func @carried(%in: !m, %out: !m, %n: index, %step: index) {
  %first = memref.alloc() : !m
  memref.copy %in, %first : !m to !m
  %last = scf.for %i = %step to %n step %step iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m
    linalg.add ins(%old, %in : !m, !m) outs(%new : !m)
    scf.yield %new : !m
  }
  memref.copy %last, %out : !m to !m
  return
}

// CHECK-LABEL: function @make
func.func private @make(%in: !m) -> !m {
  %a = memref.alloc() : !m
  memref.copy %in, %a : !m to !m
  return %a : !m
}

// CHECK-LABEL: function @result_of_call
//  CHECK-NEXT:   may have heap temporaries: no
//       CHECK:     can live longer: yes
func.func @result_of_call(%in: !m, %out: !m) {
  %a = func.call @make(%in) : (!m) -> !m
  memref.copy %a, %out : !m to !m
  return
}
