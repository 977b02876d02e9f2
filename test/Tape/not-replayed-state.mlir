// A loop that cannot be replayed for its state is right with no budget. Under one,
// an error names it and the cause. Most cases add up the numbers below 100.

// RUN: split-file %s %t
// DEFINE: %{refused} = bash %S/Inputs/refused.sh %t/common

//--- common
!t = !berth.tape<index>
!m = memref<index>
!spaced = memref<2xindex, strided<[3]>>

func.func private @unwind(%tape: !t) -> index {
  %c0 = arith.constant 0 : index
  %all = affine.for %i = 0 to 100 iter_args(%sum = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  call @forward(%tape, %c0, %c1) : (!t, index, index) -> ()
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// RUN: %{refused} %t/carried_layout 4950
//--- carried_layout
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc() : !spaced
  memref.store %c0, %first[%c1] : !spaced
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it carries a value that cannot be copied
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !spaced {
    %x = memref.load %m[%c1] : !spaced
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    %next = memref.alloc() : !spaced
    memref.store %more, %next[%c1] : !spaced
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.yield'
    affine.yield %next : !spaced
  }
  return
}

// RUN: %{refused} %t/outer_layout 4950
//--- outer_layout
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %whole = memref.alloc() : memref<4xindex>
  %first = memref.subview %whole[0] [2] [3] : memref<4xindex> to !spaced
  memref.store %c0, %first[%c1] : !spaced
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer that it needs changes, and has a layout
  affine.for %i = 0 to 100 {
    %x = memref.load %first[%c1] : !spaced
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %more, %first[%c1] : !spaced
  }
  return
}

// RUN: %{refused} %t/size 4950
//--- size
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc(%c0) : memref<?xi8>
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it carries a buffer whose size may change
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> memref<?xi8> {
    %x = memref.dim %m, %c0 : memref<?xi8>
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    %next = memref.alloc(%more) : memref<?xi8>
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.yield'
    affine.yield %next : memref<?xi8>
  }
  return
}

// RUN: %{refused} %t/stored 4950
//--- stored
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc() : !m
  memref.store %c0, %first[] : !m
  %table = memref.alloc() : memref<!m>
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: its state is put in memory
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !m {
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %m, %table[] : memref<!m>
    %x = memref.load %m[] : !m
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    %next = memref.alloc() : !m
    memref.store %more, %next[] : !m
    affine.yield %next : !m
  }
  return
}

// RUN: %{refused} %t/outer_stored 4950
//--- outer_stored
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc() : !m
  memref.store %c0, %first[] : !m
  %table = memref.alloc() : memref<!m>
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer from outside is passed on
  affine.for %i = 0 to 100 {
    %x = memref.load %first[] : !m
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    memref.store %more, %first[] : !m
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %first, %table[] : memref<!m>
  }
  return
}

// RUN: %{refused} %t/carried_twice 4950
//--- carried_twice
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc() : !m
  memref.store %c0, %first[] : !m
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it writes to buffers that it carries, which may overlap
  %last:2 = affine.for %i = 0 to 100 iter_args(%a = %first, %b = %first) -> (!m, !m) {
    %x = memref.load %a[] : !m
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    memref.store %more, %b[] : !m
    %next = memref.alloc() : !m
    memref.copy %a, %next : !m to !m
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.yield'
    affine.yield %next, %next : !m, !m
  }
  return
}

// RUN: %{refused} %t/overlap 4950
//--- overlap
func.func private @forward(%tape: !t, %c0: index, %c1: index) {
  %first = memref.alloc() : !m
  memref.store %c0, %first[] : !m
  %view = memref.expand_shape %first [] output_shape [1] : !m into memref<1xindex>
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it writes to a buffer that may overlap another
  affine.for %i = 0 to 100 {
    %x = memref.load %first[] : !m
    berth.tape.push %tape, %x : !t
    %more = arith.addi %x, %c1 : index
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %more, %view[%c0] : memref<1xindex>
  }
  return
}

// Two arguments may overlap, unless they say otherwise.
// RUN: sed -n '1,/^}/p' %t/common | cat - %t/arguments > %t/apart.mlir
// RUN: sed 's/ {llvm.noalias}//g' %t/apart.mlir > %t/arguments.mlir
// RUN: %npy write %t/zero.npy '<i8' '' 0
// DEFINE: %{run} = berth run --check --input %t/zero.npy --input %t/zero.npy
// RUN: %{run} %t/arguments.mlir | grep -x 4950
// RUN: %exits 3 %{run} %t/arguments.mlir --budget 512 2>&1 | FileCheck %t/arguments.mlir
// RUN: %{run} %t/apart.mlir --budget 512 | grep -x 4950
//--- arguments
func.func @main(%from: !m {llvm.noalias}, %to: !m {llvm.noalias}) -> index {
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} error: this loop cannot be replayed {{.*}} give arguments 'llvm.noalias'
  affine.for %i = 0 to 100 {
    %zero = memref.load %from[] : !m
    %x = arith.addi %zero, %i : index
    berth.tape.push %tape, %x : !t
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %x, %to[] : !m
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}
