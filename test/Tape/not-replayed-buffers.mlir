// A loop that cannot be replayed for the buffers on its tape is right with no budget.
// Under one, an error names it and the cause.

// RUN: split-file %s %t
// DEFINE: %{refused} = bash %S/Inputs/refused.sh %t/common

//--- common
!m = memref<index>
!t = !berth.tape<!m>

func.func private @unwind(%tape: !t) -> index {
  %c0 = arith.constant 0 : index
  %all = affine.for %i = 0 to 100 iter_args(%sum = %c0) -> index {
    %m = berth.tape.pop %tape : !t
    %x = memref.load %m[] : !m
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

func.func @main() -> index {
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : !m
  memref.store %c1, %first[] : !m
  %tape = berth.tape.create : !t
  %result = call @sweeps(%tape, %first, %c1) : (!t, !m, index) -> index
  return %result : index
}

// Each pop sees the last write, of 99.
// RUN: %{refused} %t/outer 9900
//--- outer
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer is written while it is on the tape
  affine.for %i = 0 to 100 {
    %wide = memref.expand_shape %first [] output_shape [1] : !m into memref<1xindex>
    %view = memref.reinterpret_cast %wide to offset: [0], sizes: [], strides: [] : memref<1xindex> to !m
    berth.tape.push %tape, %view : !t
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %i, %first[] : !m
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// Each buffer is made by one step, and written by the next.
// RUN: %{refused} %t/carried 4950
//--- carried
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer is written while it is on the tape
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !m {
    berth.tape.push %tape, %m : !t
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %i, %m[] : !m
    %next = memref.alloc() : !m
    affine.yield %next : !m
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// The tape has 7, and the numbers below 99.
// RUN: %{refused} %t/later 4858
//--- later
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  %c7 = arith.constant 7 : index
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer is written while it is on the tape
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !m {
    berth.tape.push %tape, %m : !t
    %next = memref.alloc() : !m
    memref.store %i, %next[] : !m
    affine.yield %next : !m
  }
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
  memref.store %c7, %first[] : !m
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// The last state is on the tape, by way of a branch. Its 99 becomes 1.
// RUN: %{refused} %t/merged 4852
//--- merged
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a buffer is written while it is on the tape
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !m {
    %new = memref.alloc() : !m
    memref.store %i, %new[] : !m
    berth.tape.push %tape, %new : !t
    %isLate = arith.cmpi ugt, %i, %c1 : index
    %next = arith.select %isLate, %new, %m : !m
    affine.yield %next : !m
  }
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
  memref.store %c1, %last[] : !m
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// The numbers below 100 are added to the 1 in the first buffer.
// RUN: %{refused} %t/popped 4951
//--- popped
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a popped buffer is written, which other iterations have
  affine.for %i = 0 to 100 {
    berth.tape.push %tape, %first : !t
    %x = memref.alloc() : !m
    memref.store %i, %x[] : !m
    berth.tape.push %tape, %x : !t
  }
  affine.for %i = 0 to 100 {
    %own = berth.tape.pop %tape : !t
    %shared = berth.tape.pop %tape : !t
    %x = memref.load %own[] : !m
    %sum = memref.load %shared[] : !m
    %more = arith.addi %sum, %x : index
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
    memref.store %more, %shared[] : !m
  }
  %sum = memref.load %first[] : !m
  return %sum : index
}

// Each iteration reads what the one before it popped, and the first reads 99.
// RUN: %{refused} %t/outlives 4950
//--- outlives
func.func private @sweeps(%tape: !t, %first: !m, %c1: index) -> index {
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: a popped buffer outlives its iteration
  %last = affine.for %i = 0 to 100 iter_args(%m = %first) -> !m {
    berth.tape.push %tape, %m : !t
    %next = memref.alloc() : !m
    memref.store %i, %next[] : !m
    affine.yield %next : !m
  }
  %c0 = arith.constant 0 : index
  %end:2 = affine.for %i = 0 to 100 iter_args(%sum = %c0, %before = %last) -> (index, !m) {
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'berth.tape.pop'
    %m = berth.tape.pop %tape : !t
    %x = memref.load %before[] : !m
    %more = arith.addi %sum, %x : index
    affine.yield %more, %m : index, !m
  }
  return %end#0 : index
}
