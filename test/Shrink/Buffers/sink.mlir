// An allocation and its initialization move down to the first use.

// RUN: %stock 27165 < %s
// RUN: %returns 27165 %s
// RUN: berth-opt --berth-shrink %s -o %t
// RUN: %stock 27165 < %t
// RUN: FileCheck %s < %t
// RUN: berth compile -O1 --entry past_other_work %s -o /dev/null --json - | %plan 'max_load_bytes == 128'
// RUN: berth compile -O2 --entry past_other_work %s -o /dev/null --json - | %plan 'max_load_bytes == 64'

!row = memref<16xi32>

// CHECK-LABEL: func @past_other_work
// CHECK: call @hash
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.fill
func.func @past_other_work(%s: i32) -> i32 {
  %late = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%late : !row)
  %early = memref.alloc() : !row
  func.call @count(%early, %s) : (!row, i32) -> ()
  %g = func.call @hash(%s, %early) : (i32, !row) -> i32
  %h = func.call @hash(%g, %late) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @into_branch
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.fill
func.func @into_branch(%s: i32, %c: i1) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %r = scf.if %c -> i32 {
    %h = func.call @hash(%s, %a) : (i32, !row) -> i32
    scf.yield %h : i32
  } else {
    scf.yield %s : i32
  }
  memref.dealloc %a : !row
  return %r : i32
}

// CHECK-LABEL: func @into_block
// CHECK-NEXT: cf.cond_br
// CHECK: memref.alloc
// CHECK-NEXT: linalg.fill
func.func @into_block(%s: i32, %c: i1) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  cf.cond_br %c, ^use, ^exit(%s : i32)
^use:
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  cf.br ^exit(%h : i32)
^exit(%r: i32):
  memref.dealloc %a : !row
  return %r : i32
}

// CHECK-LABEL: func @not_into_loop
// CHECK: linalg.fill
// CHECK-NEXT: affine.for
func.func @not_into_loop(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %r = affine.for %i = 0 to 3 iter_args(%p = %s) -> i32 {
    linalg.add ins(%a, %a : !row, !row) outs(%a : !row)
    %h = func.call @hash(%p, %a) : (i32, !row) -> i32
    affine.yield %h : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @not_into_cycle
// CHECK: linalg.fill
// CHECK-NEXT: cf.br
func.func @not_into_cycle(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %true = arith.constant true
  %false = arith.constant false
  cf.br ^body(%true : i1)
^body(%again: i1):
  linalg.add ins(%a, %a : !row, !row) outs(%a : !row)
  cf.cond_br %again, ^body(%false : i1), ^exit
^exit:
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// The caller passes one buffer as both arguments.
// CHECK-LABEL: func @not_past_write_to_source
// CHECK: linalg.add
// CHECK: call @count
func.func @not_past_write_to_source(%s: i32, %x: !row, %y: !row) -> i32 {
  %a = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%a : !row)
  func.call @count(%y, %s) : (!row, i32) -> ()
  %h = func.call @hash(%s, %a) : (i32, !row) -> i32
  return %h : i32
}

// The free of %small would come before the read that has moved.
// CHECK-LABEL: func @past_free_of_source
// CHECK-NOT: memref.dealloc
// CHECK: call @hash
// CHECK-NOT: memref.dealloc
// CHECK: linalg.broadcast
func.func @past_free_of_source(%s: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %small = memref.alloc() : memref<i32>
  memref.store %s, %small[] : memref<i32>
  %first = memref.load %small[] : memref<i32>
  %wide = memref.alloc() : memref<64xi32>
  linalg.broadcast ins(%small : memref<i32>) outs(%wide : memref<64xi32>) dimensions = [0]
  memref.dealloc %small : memref<i32>
  %other = memref.alloc() : !row
  func.call @count(%other, %s) : (!row, i32) -> ()
  %h = func.call @hash(%first, %other) : (i32, !row) -> i32
  %v = memref.load %wide[%c0] : memref<64xi32>
  %r = arith.addi %h, %v : i32
  return %r : i32
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %h0 = arith.constant 3 : i32
  %true = arith.constant true
  %false = arith.constant false
  %row = memref.alloc() : !row
  call @count(%row, %h0) : (!row, i32) -> ()
  %h1 = call @past_other_work(%h0) : (i32) -> i32
  %h2 = call @into_branch(%h1, %true) : (i32, i1) -> i32
  %h3 = call @into_branch(%h2, %false) : (i32, i1) -> i32
  %h4 = call @into_block(%h3, %true) : (i32, i1) -> i32
  %h5 = call @into_block(%h4, %false) : (i32, i1) -> i32
  %h6 = call @not_into_loop(%h5) : (i32) -> i32
  %h7 = call @not_into_cycle(%h6) : (i32) -> i32
  %h8 = call @not_past_write_to_source(%h7, %row, %row) : (i32, !row, !row) -> i32
  %h9 = call @past_free_of_source(%h8) : (i32) -> i32
  %all = call @hash(%h9, %row) : (i32, !row) -> i32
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
