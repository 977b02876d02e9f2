// Writes that nothing reads go, with the buffers and loops that serve them.

// RUN: %stock 53818 < %s
// RUN: %returns 53818 %s
// RUN: berth-opt --berth-shrink %s -o %t
// RUN: %stock 53818 < %t
// RUN: FileCheck %s < %t

!row = memref<16xi32>

// CHECK-LABEL: func @never_read
// CHECK-NEXT: return
func.func @never_read(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
  memref.dealloc %a : !row
  memref.dealloc %b : !row
  return %s : i32
}

// CHECK-LABEL: func @feed_each_other
// CHECK-NEXT: return
func.func @feed_each_other(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  affine.for %i = 0 to 3 {
    linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
    linalg.mul ins(%b, %b : !row, !row) outs(%a : !row)
  }
  return %s : i32
}

// CHECK-LABEL: func @overwritten
// CHECK-NOT: linalg.fill
// CHECK: linalg.add
func.func @overwritten(%s: i32, %x: !row) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  linalg.add ins(%x, %x : !row, !row) outs(%a : !row)
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @overwritten_on_one_path
// CHECK: linalg.fill
func.func @overwritten_on_one_path(%s: i32, %x: !row, %c: i1) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  scf.if %c {
    linalg.add ins(%x, %x : !row, !row) outs(%a : !row)
  }
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @overwritten_in_part
// CHECK-COUNT-2: linalg.fill
func.func @overwritten_in_part(%s: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %half = memref.subview %a[0] [8] [1] : !row to memref<8xi32, strided<[1]>>
  linalg.fill ins(%one : i32) outs(%half : memref<8xi32, strided<[1]>>)
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @read_by_next_iteration
// CHECK: linalg.fill
func.func @read_by_next_iteration(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %r = affine.for %i = 0 to 2 iter_args(%p = %s) -> i32 {
    %h = func.call @hash(%p, %a) : (i32, !row) -> i32
    linalg.fill ins(%s : i32) outs(%a : !row)
    affine.yield %h : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @read_through_choice
// CHECK: linalg.fill
func.func @read_through_choice(%s: i32, %x: !row, %c: i1) -> i32 {
  %a = memref.alloc() : !row
  %either = arith.select %c, %a, %x : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %h = func.call @hash(%s, %either) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @read_through_table
// CHECK: linalg.fill
func.func @read_through_table(%s: i32) -> i32 {
  %table = memref.alloca() : memref<!row>
  %a = memref.alloc() : !row
  memref.store %a, %table[] : memref<!row>
  linalg.fill ins(%s : i32) outs(%a : !row)
  %same = memref.load %table[] : memref<!row>
  %h = func.call @hash(%s, %same) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @read_by_caller
// CHECK: linalg.fill
func.func @read_by_caller(%s: i32, %x: !row) -> i32 {
  linalg.fill ins(%s : i32) outs(%x : !row)
  return %s : i32
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %h0 = arith.constant 3 : i32
  %row = memref.alloc() : !row
  call @count(%row, %h0) : (!row, i32) -> ()
  %true = arith.constant true
  %false = arith.constant false
  %h1 = call @never_read(%h0) : (i32) -> i32
  %h2 = call @feed_each_other(%h1) : (i32) -> i32
  %h3 = call @overwritten(%h2, %row) : (i32, !row) -> i32
  %h4 = call @overwritten_on_one_path(%h3, %row, %true) : (i32, !row, i1) -> i32
  %h5 = call @overwritten_on_one_path(%h4, %row, %false) : (i32, !row, i1) -> i32
  %h6 = call @overwritten_in_part(%h5) : (i32) -> i32
  %h7 = call @read_by_next_iteration(%h6) : (i32) -> i32
  %h8 = call @read_through_choice(%h7, %row, %true) : (i32, !row, i1) -> i32
  %h9 = call @read_through_choice(%h8, %row, %false) : (i32, !row, i1) -> i32
  %h10 = call @read_through_table(%h9) : (i32) -> i32
  %h11 = call @read_by_caller(%h10, %row) : (i32, !row) -> i32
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
