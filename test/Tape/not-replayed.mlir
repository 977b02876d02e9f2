// A loop that cannot be replayed for its form or for its effects is right with no budget.
// Under one, an error names it and the cause. Most cases add up the numbers below 100.

// RUN: split-file %s %t
// DEFINE: %{refused} = bash %S/Inputs/refused.sh %t/common

//--- common
!t = !berth.tape<index>

func.func private @unwind(%tape: !t) -> index {
  %c0 = arith.constant 0 : index
  %all = affine.for %i = 0 to 100 iter_args(%sum = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

// RUN: %{refused} %t/while 4950
//--- while
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  %c100 = arith.constant 100 : index
  // CHECK: :[[@LINE+2]]:{{.*}} [[REFUSED]]: it is no 'for' loop
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.while'
  %end = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi slt, %i, %c100 : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    berth.tape.push %tape, %i : !t
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// RUN: %{refused} %t/cf 4950
//--- cf
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  %c100 = arith.constant 100 : index
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it is no 'for' loop
  berth.tape.push %tape, %i : !t
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi slt, %next, %c100 : index
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'cf.cond_br'
  cf.cond_br %goes_on, ^loop(%next : index), ^end
^end:
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// RUN: %{refused} %t/passed 4950
//--- passed
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: its tape is passed on
  affine.for %i = 0 to 100 {
    berth.tape.push %tape, %i : !t
  }
  %cell = memref.alloc() : memref<!t>
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.store'
  memref.store %tape, %cell[] : memref<!t>
  %same = memref.load %cell[] : memref<!t>
  %sum = call @unwind(%same) : (!t) -> index
  return %sum : index
}

// Each step pushes the top plus 1.
// RUN: %{refused} %t/pops 5050
//--- pops
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  berth.tape.push %tape, %c0 : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it pops what was there before
  affine.for %i = 0 to 100 {
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'berth.tape.pop'
    %top = berth.tape.pop %tape : !t
    %next = arith.addi %top, %c1 : index
    berth.tape.push %tape, %top : !t
    berth.tape.push %tape, %next : !t
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// RUN: %{refused} %t/between 4950
//--- between
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: what uses its tape next is no loop beside it
  affine.for %i = 0 to 100 {
    berth.tape.push %tape, %i : !t
  }
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'berth.tape.pop'
  %top = berth.tape.pop %tape : !t
  berth.tape.push %tape, %top : !t
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// The 0 and the 1 stay on the tape.
// RUN: %{refused} %t/fewer 4949
//--- fewer
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: what uses its tape next is no loop {{.*}} with as many iterations
  affine.for %i = 0 to 100 {
    berth.tape.push %tape, %i : !t
  }
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.for'
  %all = affine.for %i = 0 to 98 iter_args(%sum = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

// It pops the numbers from 50 to 99, and 50 ones.
// RUN: %{refused} %t/unbalanced 3775
//--- unbalanced
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: an iteration may not pop as many values
  affine.for %i = 0 to 100 {
    berth.tape.push %tape, %i : !t
    berth.tape.push %tape, %c1 : !t
  }
  // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'scf.for'
  %all = affine.for %i = 0 to 100 iter_args(%sum = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

// RUN: %{refused} %t/external 4950
//--- external
func.func private @labs(index) -> index
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it has an effect that cannot be repeated
  affine.for %i = 0 to 100 {
    %negative = arith.subi %c0, %i : index
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'func.call'
    %x = func.call @labs(%negative) : (index) -> index
    berth.tape.push %tape, %x : !t
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}

// RUN: %{refused} %t/global 4950
//--- global
memref.global "private" @count : memref<index> = dense<0>
func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  // CHECK: :[[@LINE+1]]:{{.*}} [[REFUSED]]: it has an effect that cannot be repeated
  affine.for %i = 0 to 100 {
    // CHECK: :[[@LINE+1]]:{{.*}} note: because of this 'memref.get_global'
    %count = memref.get_global @count : memref<index>
    %x = memref.load %count[] : memref<index>
    berth.tape.push %tape, %x : !t
    %next = arith.addi %x, %c1 : index
    memref.store %next, %count[] : memref<index>
  }
  %sum = call @unwind(%tape) : (!t) -> index
  return %sum : index
}
