// A copy goes if one buffer can do the work of both. Where a function has two
// memref arguments, the caller passes the same buffer twice.

// RUN: %stock 49625 < %s
// RUN: %returns 49625 %s
// RUN: berth-opt --berth-shrink %s -o %t
// RUN: %stock 49625 < %t
// RUN: FileCheck %s < %t

!row = memref<16xi32>

// CHECK-LABEL: func @source_dies
// CHECK-NOT: memref.copy
func.func @source_dies(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  memref.copy %a, %b : !row to !row
  memref.dealloc %a : !row
  linalg.add ins(%b, %b : !row, !row) outs(%b : !row)
  %h = func.call @hash(%s, %b) : (i32, !row) -> i32
  memref.dealloc %b : !row
  return %h : i32
}

// CHECK-LABEL: func @written_as_loop
// CHECK-NOT: affine.for
func.func @written_as_loop(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  affine.for %i = 0 to 16 {
    %v = affine.load %a[%i] : !row
    affine.store %v, %b[%i] : !row
  }
  %h = func.call @hash(%s, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @loop_stops_short
// CHECK: affine.for
func.func @loop_stops_short(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  linalg.fill ins(%s : i32) outs(%b : !row)
  affine.for %i = 0 to 15 {
    %v = affine.load %a[%i] : !row
    affine.store %v, %b[%i] : !row
  }
  %h = func.call @hash(%s, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @only_read
// CHECK-NEXT: call @hash
func.func @only_read(%s: i32, %x: !row) -> i32 {
  %a = memref.alloc() : !row
  linalg.copy ins(%x : !row) outs(%a : !row)
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @source_may_change
// CHECK: memref.copy
func.func @source_may_change(%s: i32, %x: !row, %y: !row) -> i32 {
  %a = memref.alloc() : !row
  memref.copy %x, %a : !row to !row
  func.call @count(%y, %s) : (!row, i32) -> ()
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @both_are_needed
// CHECK-COUNT-2: memref.alloc
func.func @both_are_needed(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  memref.copy %a, %b : !row to !row
  linalg.add ins(%b, %b : !row, !row) outs(%b : !row)
  %g = func.call @hash(%s, %a) : (i32, !row) -> i32
  %h = func.call @hash(%g, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @source_serves_next_iteration
// CHECK-COUNT-2: memref.alloc
func.func @source_serves_next_iteration(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %r = affine.for %i = 0 to 2 iter_args(%p = %s) -> i32 {
    %b = memref.alloc() : !row
    memref.copy %a, %b : !row to !row
    linalg.add ins(%b, %b : !row, !row) outs(%b : !row)
    %h = func.call @hash(%p, %b) : (i32, !row) -> i32
    affine.yield %h : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @made_in_target
// CHECK-NEXT: call @count
// CHECK-NEXT: return
func.func @made_in_target(%s: i32, %x: !row) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  memref.copy %a, %x : !row to !row
  return %s : i32
}

// CHECK-LABEL: func @target_may_be_read_meanwhile
// CHECK: memref.copy
func.func @target_may_be_read_meanwhile(%s: i32, %x: !row, %y: !row) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %h = func.call @hash(%s, %y) : (i32, !row) -> i32
  memref.copy %a, %x : !row to !row
  return %h : i32
}

// CHECK-LABEL: func @made_in_slice
// CHECK-NEXT: %[[SLICE:.*]] = memref.subview
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[SLICE]] :
// CHECK-NEXT: return
func.func @made_in_slice(%s: i32, %x: !row) -> i32 {
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%s : i32) outs(%a : memref<4xi32>)
  %slice = memref.subview %x[3] [4] [1] : !row to memref<4xi32, strided<[1], offset: 3>>
  memref.copy %a, %slice : memref<4xi32> to memref<4xi32, strided<[1], offset: 3>>
  return %s : i32
}

// The slice cannot be made before the buffer that it would stand for.
// CHECK-LABEL: func @slice_depends_on_source
// CHECK: memref.alloc
// CHECK: memref.dim
// CHECK: memref.subview %arg1
func.func @slice_depends_on_source(%s: i32, %x: !row) -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%s : i32) outs(%a : memref<4xi32>)
  %part = memref.subview %a[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  %at = memref.dim %part, %c0 : memref<2xi32, strided<[1]>>
  %slice = memref.subview %x[%at] [4] [1] : !row to memref<4xi32, strided<[1], offset: ?>>
  memref.copy %a, %slice : memref<4xi32> to memref<4xi32, strided<[1], offset: ?>>
  return %s : i32
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %h0 = arith.constant 3 : i32
  %row = memref.alloc() : !row
  call @count(%row, %h0) : (!row, i32) -> ()
  %h1 = call @source_dies(%h0) : (i32) -> i32
  %h2 = call @written_as_loop(%h1) : (i32) -> i32
  %h3 = call @loop_stops_short(%h2) : (i32) -> i32
  %h4 = call @only_read(%h3, %row) : (i32, !row) -> i32
  %h5 = call @source_may_change(%h4, %row, %row) : (i32, !row, !row) -> i32
  %h6 = call @both_are_needed(%h5) : (i32) -> i32
  %h7 = call @source_serves_next_iteration(%h6) : (i32) -> i32
  %h8 = call @made_in_target(%h7, %row) : (i32, !row) -> i32
  %h9 = call @target_may_be_read_meanwhile(%h8, %row, %row) : (i32, !row, !row) -> i32
  %h10 = call @made_in_slice(%h9, %row) : (i32, !row) -> i32
  %h11 = call @slice_depends_on_source(%h10, %row) : (i32, !row) -> i32
  %all = call @hash(%h11, %row) : (i32, !row) -> i32
  return %all : i32
}

// Writes seed, seed + 1, and so on.
func.func private @count(%m: !row, %seed: i32) {
  affine.for %i = 0 to 16 {
    %n = arith.index_cast %i : index to i32
    %v = arith.addi %n, %seed : i32
    affine.store %v, %m[%i] : !row
  }
  return
}

func.func private @hash(%seed: i32, %m: !row) -> i32 {
  %factor = arith.constant 31 : i32
  %prime = arith.constant 65521 : i32
  %hash = affine.for %i = 0 to 16 iter_args(%h = %seed) -> i32 {
    %v = affine.load %m[%i] : !row
    %scaled = arith.muli %h, %factor : i32
    %sum = arith.addi %scaled, %v : i32
    %next = arith.remui %sum, %prime : i32
    affine.yield %next : i32
  }
  return %hash : i32
}
