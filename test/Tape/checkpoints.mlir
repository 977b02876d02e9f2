// One recurrence, with its state in each form: from a = 1 and b = 2, step i pushes
// a and makes (b, 31 a + i). Each case returns a digest of what it pops, and the last b.
// The whole tape of 200 steps takes at least 1,600 bytes.

// RUN: split-file %s %t
// DEFINE: %{replays} = env PYTHONPATH=%inputs %python %S/Inputs/checkpoints.py %t/common

//--- common
!t = !berth.tape<index>
!m = memref<2xindex>

func.func private @mix(%a: index, %b: index) -> index {
  %c31 = arith.constant 31 : index
  %product = arith.muli %a, %c31 : index
  %sum = arith.addi %product, %b : index
  return %sum : index
}

func.func private @unwind(%tape: !t, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%digest = %c0) -> index {
    %a = berth.tape.pop %tape : !t
    %more = func.call @mix(%digest, %a) : (index, index) -> index
    scf.yield %more : index
  }
  return %all : index
}

func.func @main(%n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %results:2 = call @sweeps(%n, %c0, %c1, %c2) : (index, index, index, index) -> (index, index)
  return %results#0, %results#1 : index, index
}

// RUN: %{replays} %t/scalars --budgets 320 1024 --steps 0 1 2 3 77 200
//--- scalars
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !t
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    berth.tape.push %tape, %a : !t
    %new = func.call @mix(%a, %i) : (index, index) -> index
    scf.yield %b, %new : index, index
  }
  %digest = call @unwind(%tape, %n) : (!t, index) -> index
  return %digest, %last#1 : index, index
}

// It pushes the new b, so each reverse iteration runs its own step. The two loops have
// constant bounds that differ.
// RUN: %{replays} %t/affine --budgets 320 1024 --own-step
//--- affine
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !t
  %last:2 = affine.for %j = 7 to 606 step 3 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    %i = affine.apply affine_map<(j) -> ((j - 7) floordiv 3)>(%j)
    %new = func.call @mix(%a, %i) : (index, index) -> index
    berth.tape.push %tape, %new : !t
    affine.yield %b, %new : index, index
  }
  %all = affine.for %i = 0 to 200 iter_args(%digest = %c0) -> index {
    %a = berth.tape.pop %tape : !t
    %more = func.call @mix(%digest, %a) : (index, index) -> index
    affine.yield %more : index
  }
  return %all, %last#1 : index, index
}

// RUN: %{replays} %t/tensor --budgets 512 1024 --steps 1 200
//--- tensor
!v = tensor<2xindex>
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !berth.tape<!v>
  %first = tensor.from_elements %c1, %c2 : !v
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %first) -> !v {
    berth.tape.push %tape, %state : !berth.tape<!v>
    %a = tensor.extract %state[%c0] : !v
    %b = tensor.extract %state[%c1] : !v
    %new = func.call @mix(%a, %i) : (index, index) -> index
    %half = tensor.insert %b into %state[%c0] : !v
    %next = tensor.insert %new into %half[%c1] : !v
    scf.yield %next : !v
  }
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%digest = %c0) -> index {
    %state = berth.tape.pop %tape : !berth.tape<!v>
    %a = tensor.extract %state[%c0] : !v
    %more = func.call @mix(%digest, %a) : (index, index) -> index
    scf.yield %more : index
  }
  %b = tensor.extract %last[%c1] : !v
  return %all, %b : index, index
}

// Each step makes a buffer, and the reverse loop frees what it pops.
// RUN: %{replays} %t/memref --budgets 512 1024 --steps 0 2 200
//--- memref
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !berth.tape<!m>
  %first = memref.alloc() : !m
  memref.store %c1, %first[%c0] : !m
  memref.store %c2, %first[%c1] : !m
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%state = %first) -> !m {
    berth.tape.push %tape, %state : !berth.tape<!m>
    %a = memref.load %state[%c0] : !m
    %b = memref.load %state[%c1] : !m
    %new = func.call @mix(%a, %i) : (index, index) -> index
    %next = memref.alloc() : !m
    memref.store %b, %next[%c0] : !m
    memref.store %new, %next[%c1] : !m
    scf.yield %next : !m
  }
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%digest = %c0) -> index {
    %state = berth.tape.pop %tape : !berth.tape<!m>
    %a = memref.load %state[%c0] : !m
    memref.dealloc %state : !m
    %more = func.call @mix(%digest, %a) : (index, index) -> index
    scf.yield %more : index
  }
  %b = memref.load %last[%c1] : !m
  memref.dealloc %last : !m
  return %all, %b : index, index
}

// The state is a buffer from outside, which still has the last state after the replays.
// RUN: %{replays} %t/changed --budgets 512 1024 --steps 0 200
//--- changed
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !t
  %state = memref.alloc() : !m
  memref.store %c1, %state[%c0] : !m
  memref.store %c2, %state[%c1] : !m
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.load %state[%c0] : !m
    %b = memref.load %state[%c1] : !m
    berth.tape.push %tape, %a : !t
    %new = func.call @mix(%a, %i) : (index, index) -> index
    memref.store %b, %state[%c0] : !m
    memref.store %new, %state[%c1] : !m
  }
  %digest = call @unwind(%tape, %n) : (!t, index) -> index
  %b = memref.load %state[%c1] : !m
  return %digest, %b : index, index
}

// The step reads the 31 from a buffer, in which the reverse loop then keeps its digest.
// RUN: %{replays} %t/read --budgets 512 1024
//--- read
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %c31 = arith.constant 31 : index
  %tape = berth.tape.create : !t
  %cell = memref.alloc() : memref<index>
  memref.store %c31, %cell[] : memref<index>
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    berth.tape.push %tape, %a : !t
    %factor = memref.load %cell[] : memref<index>
    %product = arith.muli %a, %factor : index
    %new = arith.addi %product, %i : index
    scf.yield %b, %new : index, index
  }
  memref.store %c0, %cell[] : memref<index>
  scf.for %i = %c0 to %n step %c1 {
    %a = berth.tape.pop %tape : !t
    %digest = memref.load %cell[] : memref<index>
    %more = func.call @mix(%digest, %a) : (index, index) -> index
    memref.store %more, %cell[] : memref<index>
  }
  %digest = memref.load %cell[] : memref<index>
  return %digest, %last#1 : index, index
}

// Each step writes its b to a buffer. A replay that did so would leave an earlier one
// there, and two copies of it would not fit.
// RUN: %{replays} %t/written --budgets 1408 2048
//--- written
func.func private @sweeps(%n: index, %c0: index, %c1: index, %c2: index) -> (index, index) {
  %tape = berth.tape.create : !t
  %output = memref.alloc() : memref<128xindex>
  %last:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    berth.tape.push %tape, %a : !t
    %new = func.call @mix(%a, %i) : (index, index) -> index
    linalg.fill ins(%new : index) outs(%output : memref<128xindex>)
    scf.yield %b, %new : index, index
  }
  %digest = call @unwind(%tape, %n) : (!t, index) -> index
  %b = memref.load %output[%c1] : memref<128xindex>
  return %digest, %b : index, index
}
