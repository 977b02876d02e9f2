// What -berth-print-sequences shows: the pool of each alias class or why it has
// none, and where the block of each element comes from.

// RUN: berth-opt %s -berth-prepare-sequences -berth-bufferize-tensors -berth-print-sequences -o /dev/null | FileCheck %s
// RUN: not berth-opt %s -berth-print-sequences 2>&1 | FileCheck %s --check-prefix=TENSORS
// TENSORS: error: first run 'berth-prepare-sequences'

!t = tensor<16xi32>
!s = !berth.seq<!t>

// A computed element has its data after a header of 128 bytes. An argument is
// only pointed to.
// CHECK-LABEL: @bounded
// CHECK-NEXT: the class of berth.seq.empty at {{.*}} is in a pool, with a length of at most 10
// CHECK-NEXT:   1 table of 440 bytes
// CHECK-NEXT:   5 elements of 128 bytes
// CHECK-NEXT:   5 elements of 192 bytes
func.func @bounded(%x: !t, %p: index) -> i32 {
  %none = berth.seq.empty : !s
  %all = affine.for %i = 0 to 5 iter_args(%s = %none) -> !s {
    %number = arith.index_cast %i : index to i32
    // CHECK-NEXT: memref.alloc at print.mlir:[[#@LINE+1]]:10 is made in a new element
    %y = tensor.splat %number : !t
    // CHECK-NEXT: berth.seq.insert at print.mlir:[[#@LINE+1]]:13 shares its element
    %more = berth.seq.insert %y into %s : !t into !s
    // CHECK-NEXT: berth.seq.insert at print.mlir:[[#@LINE+1]]:13 borrows its element
    %most = berth.seq.insert %x into %more : !t into !s
    affine.yield %most : !s
  }
  %z = berth.seq.at %all[%p] : !s -> !t
  %first = tensor.extract %z[%p] : !t
  return %first : i32
}

// CHECK-LABEL: @unbounded
func.func @unbounded(%x: tensor<32xi32>, %n: index) -> index {
  %none = berth.seq.empty : !s
  %half = tensor.extract_slice %x[16] [16] [1] : tensor<32xi32> to !t
  %all = affine.for %i = 0 to %n iter_args(%s = %none) -> !s {
    // CHECK-NEXT: is on the heap: its length has no bound, because of berth.seq.insert at print.mlir:[[#@LINE+2]]:13
    // CHECK-NEXT: copies its element
    %more = berth.seq.insert %half into %s : !t into !s
    affine.yield %more : !s
  }
  %length = berth.seq.length %all : !s
  return %length : index
}
