// A buffer that is filled once and then only read is filled again instead of
// being kept, where that lowers the max load.

// RUN: %stock 59826 < %s
// RUN: %returns 59826 %s
// RUN: berth-opt --berth-shrink %s -o %t
// RUN: %stock 59826 < %t
// RUN: FileCheck %s < %t
// RUN: berth compile -O1 --entry across_the_peak %s -o /dev/null --json - | %plan 'max_load_bytes == 128'
// RUN: berth compile -O2 --entry across_the_peak %s -o /dev/null --json - | %plan 'max_load_bytes == 64'

!row = memref<16xi32>

// CHECK-LABEL: func @across_the_peak
// CHECK-COUNT-2: linalg.fill
func.func @across_the_peak(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %f = func.call @hash(%s, %a) : (i32, !row) -> i32
  %b = memref.alloc() : !row
  func.call @count(%b, %s) : (!row, i32) -> ()
  %g = func.call @hash(%f, %b) : (i32, !row) -> i32
  %h = func.call @hash(%g, %a) : (i32, !row) -> i32
  memref.dealloc %a : !row
  return %h : i32
}

// CHECK-LABEL: func @no_gain
// CHECK: linalg.fill
// CHECK-NOT: linalg.fill
func.func @no_gain(%s: i32, %x: !row) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  %f = func.call @hash(%s, %a) : (i32, !row) -> i32
  %g = func.call @hash(%f, %x) : (i32, !row) -> i32
  %h = func.call @hash(%g, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @changed_since
// CHECK: call @hash
// CHECK-NOT: linalg.fill
func.func @changed_since(%s: i32) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%s : i32) outs(%a : !row)
  linalg.add ins(%a, %a : !row, !row) outs(%a : !row)
  %f = func.call @hash(%s, %a) : (i32, !row) -> i32
  %b = memref.alloc() : !row
  func.call @count(%b, %s) : (!row, i32) -> ()
  %g = func.call @hash(%f, %b) : (i32, !row) -> i32
  %h = func.call @hash(%g, %a) : (i32, !row) -> i32
  return %h : i32
}

// CHECK-LABEL: func @main
func.func @main() -> i32 {
  %h0 = arith.constant 3 : i32
  %row = memref.alloc() : !row
  call @count(%row, %h0) : (!row, i32) -> ()
  %h1 = call @across_the_peak(%h0) : (i32) -> i32
  %h2 = call @no_gain(%h1, %row) : (i32, !row) -> i32
  %h3 = call @changed_since(%h2) : (i32) -> i32
  %all = call @hash(%h3, %row) : (i32, !row) -> i32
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
