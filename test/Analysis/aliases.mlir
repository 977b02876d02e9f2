// Which arguments may overlap what. A line "argument: others" lists all that the
// argument may alias.

// RUN: berth-opt --berth-print-aliases %s -o /dev/null | FileCheck %s --match-full-lines

!m = memref<4xi32>
memref.global "private" @state : !m
memref.global "private" constant @weights : !m = dense<1>
func.func private @external(!m)

// A caller from outside may pass anything but the function's own buffers. A
// constant is never written, so it aliases nothing.
// CHECK-LABEL: function @exported
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @exported: argument 1 of @exported, @state
//  CHECK-NEXT: argument 1 of @exported: argument 0 of @exported, @state
//  CHECK-NEXT: argument 2 of @exported: nothing (noalias)
func.func @exported(%a: !m, %b: !m, %c: !m {llvm.noalias}) {
  %own = memref.alloc() : !m
  %state = memref.get_global @state : !m
  %weights = memref.get_global @weights : !m
  return
}

// A donated argument overlaps no other once it is written, and a tensor overlaps
// none that is written.
// CHECK-LABEL: function @marked
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @marked: nothing
//  CHECK-NEXT: argument 1 of @marked: argument 3 of @marked
//  CHECK-NEXT: argument 2 of @marked: nothing
//  CHECK-NEXT: argument 3 of @marked: argument 1 of @marked
func.func @marked(%written: !m {berth.donated}, %read: !m {berth.donated},
                  %tensor: !m {berth.tensor}, %plain: !m) {
  memref.copy %read, %written : !m to !m
  memref.copy %tensor, %plain : !m to !m
  return
}

// The module's own calls need not keep to the terms of those marks.
// CHECK-LABEL: function @marked_and_called
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @marked_and_called: argument 1 of @marked_and_called
func.func @marked_and_called(%a: !m {berth.donated}, %b: !m) {
  memref.copy %b, %a : !m to !m
  return
}

// One call passes a buffer twice, so those two arguments may overlap. The third
// always gets a buffer of its own.
// CHECK-LABEL: function @called
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @called: argument 1 of @called
//  CHECK-NEXT: argument 1 of @called: argument 0 of @called
//  CHECK-NEXT: argument 2 of @called: nothing (noalias)
//  CHECK-NEXT: argument 3 of @called: nothing (may be constant)
func.func private @called(%a: !m, %b: !m, %c: !m, %d: !m) {
  func.call @called_in_turn(%c, %d) : (!m, !m) -> ()
  return
}

// CHECK-LABEL: function @called_in_turn
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @called_in_turn: nothing (noalias)
//  CHECK-NEXT: argument 1 of @called_in_turn: nothing (may be constant)
func.func private @called_in_turn(%a: !m, %b: !m) {
  return
}

// The recursive call swaps the arguments, so either may be the constant.
// CHECK-LABEL: function @recursive
//       CHECK: may alias
//  CHECK-NEXT: argument 0 of @recursive: {{.*}} (may be constant)
//  CHECK-NEXT: argument 1 of @recursive: {{.*}} (may be constant)
func.func private @recursive(%a: !m, %b: !m) {
  func.call @recursive(%b, %a) : (!m, !m) -> ()
  return
}

func.func @caller() {
  %x = memref.alloc() : !m
  %y = memref.alloc() : !m
  %z = memref.alloc() : !m
  %weights = memref.get_global @weights : !m
  func.call @called(%x, %y, %z, %weights) : (!m, !m, !m, !m) -> ()
  func.call @called(%x, %x, %y, %weights) : (!m, !m, !m, !m) -> ()
  func.call @marked_and_called(%x, %x) : (!m, !m) -> ()
  func.call @recursive(%x, %weights) : (!m, !m) -> ()
  return
}

// A memref from memory may be any buffer that has got out, and no other.
// CHECK-LABEL: function @loaded
//       CHECK: origin memref.alloc at aliases.mlir:[[STORED:[0-9:]+]]
//  CHECK-NEXT: escapes at memref.store at {{.*}}
//  CHECK-NEXT: origin memref.alloc at aliases.mlir:[[GIVEN:[0-9:]+]]
//  CHECK-NEXT: given to external code by func.call at {{.*}}
//       CHECK: unknown buffer from memref.load at {{[^ ]*}} argument 0 of @loaded, memref.alloc at aliases.mlir:[[STORED]], memref.alloc at aliases.mlir:[[GIVEN]]
func.func @loaded(%table: memref<!m>) {
  %stored = memref.alloc() : !m
  %given = memref.alloc() : !m
  %private = memref.alloc() : !m
  memref.store %stored, %table[] : memref<!m>
  func.call @external(%given) : (!m) -> ()
  %loaded = memref.load %table[] : memref<!m>
  return
}

// CHECK-LABEL: function @points_to
//       CHECK: arith.select at {{.*}} points to argument 1 of @points_to, memref.alloc at {{[^,]*}}
//  CHECK-NEXT: memref.view at {{.*}} points to argument 1 of @points_to, memref.alloc at {{.*}}, with an offset base pointer
func.func @points_to(%c: i1, %a: memref<64xi8>, %n: index) {
  %b = memref.alloc() : memref<64xi8>
  %either = arith.select %c, %a, %b : memref<64xi8>
  %view = memref.view %either[%n][] : memref<64xi8> to !m
  return
}
