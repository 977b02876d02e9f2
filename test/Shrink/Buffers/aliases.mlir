// A copy of an argument can go only if nothing changes that argument while the
// copy is read. Each function is called with what its signature allows.

// RUN: %stock 7 < %s
// RUN: %returns 7 %s
// RUN: berth-opt --berth-shrink %s | FileCheck %s

!row = memref<8xi32>
!half = memref<?xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func @may_overlap
//       CHECK:   memref.copy
func.func @may_overlap(%in: !row, %out: !row, %x: i32, %i: index) -> i32 {
  %saved = memref.alloc() : !row
  memref.copy %in, %saved : !row to !row
  linalg.fill ins(%x : i32) outs(%out : !row)
  %old = memref.load %saved[%i] : !row
  memref.dealloc %saved : !row
  return %old : i32
}

// CHECK-LABEL: func @noalias
//   CHECK-NOT:   memref.copy
func.func @noalias(%in: !row {llvm.noalias}, %out: !row, %x: i32, %i: index) -> i32 {
  %saved = memref.alloc() : !row
  memref.copy %in, %saved : !row to !row
  linalg.fill ins(%x : i32) outs(%out : !row)
  %old = memref.load %saved[%i] : !row
  memref.dealloc %saved : !row
  return %old : i32
}

// The part from `%n` on is apart from the part before `%n`, so it can be built in
// place while that is read.
// CHECK-LABEL: func @disjoint_parts
//   CHECK-NOT:   memref.copy
func.func @disjoint_parts(%all: !row, %n: index) {
  %low = memref.subview %all[0] [%n] [1] : !row to memref<?xi32, strided<[1]>>
  %high = memref.subview %all[%n] [%n] [1] : !row to !half
  %sum = memref.alloc(%n) : memref<?xi32>
  linalg.add ins(%low, %low : memref<?xi32, strided<[1]>>, memref<?xi32, strided<[1]>>) outs(%sum : memref<?xi32>)
  memref.copy %sum, %high : memref<?xi32> to !half
  memref.dealloc %sum : memref<?xi32>
  return
}

// CHECK-LABEL: func @overlapping_parts
//       CHECK:   memref.copy
func.func @overlapping_parts(%all: !row, %n: index, %start: index) {
  %low = memref.subview %all[0] [%n] [1] : !row to memref<?xi32, strided<[1]>>
  %high = memref.subview %all[%start] [%n] [1] : !row to !half
  %sum = memref.alloc(%n) : memref<?xi32>
  linalg.add ins(%low, %low : memref<?xi32, strided<[1]>>, memref<?xi32, strided<[1]>>) outs(%sum : memref<?xi32>)
  memref.copy %sum, %high : memref<?xi32> to !half
  memref.dealloc %sum : memref<?xi32>
  return
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  linalg.fill ins(%one : i32) outs(%a : !row)
  %x = func.call @may_overlap(%a, %a, %two, %c1) : (!row, !row, i32, index) -> i32
  %y = func.call @noalias(%a, %b, %one, %c1) : (!row, !row, i32, index) -> i32
  func.call @overlapping_parts(%b, %c4, %c1) : (!row, index, index) -> ()
  func.call @disjoint_parts(%b, %c4) : (!row, index) -> ()
  %c7 = arith.constant 7 : index
  %z = memref.load %b[%c7] : !row
  %xy = arith.addi %x, %y : i32
  %sum = arith.addi %xy, %z : i32
  memref.dealloc %a : !row
  memref.dealloc %b : !row
  return %sum : i32
}
