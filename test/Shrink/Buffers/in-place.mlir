// An elementwise op writes over an input that dies there.

// RUN: %stock 43690 < %s
// RUN: %returns 43690 %s
// RUN: berth-opt --berth-shrink %s -o %t
// RUN: %stock 43690 < %t
// RUN: FileCheck %s < %t
// RUN: berth compile -O1 --entry chain %s -o /dev/null --json - | %plan 'max_load_bytes == 128'
// RUN: berth compile -O2 --entry chain %s -o /dev/null --json - | %plan 'max_load_bytes == 64'

!row = memref<16xi32>
!list = memref<?xi32>
!square = memref<4x4xi32>

// CHECK-LABEL: func @chain
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
func.func @chain(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  %c = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
  memref.dealloc %a : !row
  linalg.mul ins(%b, %b : !row, !row) outs(%c : !row)
  memref.dealloc %b : !row
  %h = func.call @hash(%s, %c) : (i32, !row) -> i32
  memref.dealloc %c : !row
  return %h : i32
}

// CHECK-LABEL: func @dynamic
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
func.func @dynamic(%s: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%n) : !list
  linalg.fill ins(%s : i32) outs(%a : !list)
  %size = memref.dim %a, %c0 : !list
  %b = memref.alloc(%size) : !list
  linalg.add ins(%a, %a : !list, !list) outs(%b : !list)
  %v = memref.load %b[%c0] : !list
  return %v : i32
}

// Each size is computed anew, and goes with its allocation.
// CHECK-LABEL: func @sizes_computed_alike
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
func.func @sizes_computed_alike(%s: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %size_a = arith.muli %n, %n : index
  %a = memref.alloc(%size_a) : !list
  linalg.fill ins(%s : i32) outs(%a : !list)
  %size_b = arith.muli %n, %n : index
  %b = memref.alloc(%size_b) : !list
  linalg.add ins(%a, %a : !list, !list) outs(%b : !list)
  %all = memref.cast %b : !list to !list
  %size_c = arith.muli %n, %n : index
  %c = memref.alloc(%size_c) : !list
  linalg.add ins(%all, %all : !list, !list) outs(%c : !list)
  %v = memref.load %c[%c0] : !list
  return %v : i32
}

// CHECK-LABEL: func @round_a_loop
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
func.func @round_a_loop(%s: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> !row {
    %b = memref.alloc() : !row
    linalg.add ins(%p, %p : !row, !row) outs(%b : !row)
    %c = memref.alloc() : !row
    linalg.add ins(%b, %b : !row, !row) outs(%c : !row)
    scf.yield %c : !row
  }
  %h = func.call @hash(%s, %r) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @input_lives_on
// CHECK-COUNT-2: memref.alloc
func.func @input_lives_on(%s: i32, %x: !row, %c: i1) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %either = arith.select %c, %a, %x : !row
  linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
  %g = func.call @hash(%s, %either) : (i32, !row) -> i32
  %h = func.call @hash(%g, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @input_serves_next_iteration
// CHECK-COUNT-2: memref.alloc
func.func @input_serves_next_iteration(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %r = affine.for %i = 0 to 2 iter_args(%p = %s) -> i32 {
    %b = memref.alloc() : !row
    linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
    %h = func.call @hash(%p, %b) : (i32, !row) -> i32
    affine.yield %h : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @input_is_argument
// CHECK: memref.alloc
func.func @input_is_argument(%s: i32, %x: !row) -> i32 {
  %b = memref.alloc() : !row
  linalg.add ins(%x, %x : !row, !row) outs(%b : !row)
  %h = func.call @hash(%s, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @transposed
// CHECK-COUNT-2: memref.alloc
func.func @transposed(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  %square = memref.expand_shape %a [[0, 1]] output_shape [4, 4] : !row into !square
  %b = memref.alloc() : !square
  linalg.transpose ins(%square : !square) outs(%b : !square) permutation = [1, 0]
  %flat = memref.collapse_shape %b [[0, 1]] : !square into !row
  %h = func.call @hash(%s, %flat) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @body_reads_elsewhere
// CHECK-COUNT-2: memref.alloc
func.func @body_reads_elsewhere(%s: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : !row
  %b = memref.alloc() : !row
  func.call @count(%a, %s) : (!row, i32) -> ()
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%a : !row) outs(%b : !row) {
  ^bb0(%in: i32, %out: i32):
    %first = memref.load %a[%c0] : !row
    %sum = arith.addi %in, %first : i32
    linalg.yield %sum : i32
  }
  %h = func.call @hash(%s, %b) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %h0 = arith.constant 3 : i32
  %n = arith.constant 5 : index
  %row = memref.alloc() : !row
  call @count(%row, %h0) : (!row, i32) -> ()
  %true = arith.constant true
  %false = arith.constant false
  %h1 = call @chain(%h0) : (i32) -> i32
  %h2 = call @dynamic(%h1, %n) : (i32, index) -> i32
  %h3 = call @sizes_computed_alike(%h2, %n) : (i32, index) -> i32
  %h4 = call @round_a_loop(%h3, %n) : (i32, index) -> i32
  %h5 = call @input_lives_on(%h4, %row, %true) : (i32, !row, i1) -> i32
  %h6 = call @input_lives_on(%h5, %row, %false) : (i32, !row, i1) -> i32
  %h7 = call @input_serves_next_iteration(%h6) : (i32) -> i32
  %h8 = call @input_is_argument(%h7, %row) : (i32, !row) -> i32
  %h9 = call @transposed(%h8) : (i32) -> i32
  %h10 = call @body_reads_elsewhere(%h9) : (i32) -> i32
  %all = call @hash(%h10, %row) : (i32, !row) -> i32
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
