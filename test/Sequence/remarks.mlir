// Each reason for a sequence to stay on the heap, and the bounds that spare it.

// RUN: berth-opt %s --berth-compile=opt-level=1 --verify-diagnostics -o /dev/null

!t = tensor<256xi32>
!s = !berth.seq<!t>

func.func @any_length(%x: !t, %n: index) -> index {
  // expected-remark @below {{this '!berth.seq<tensor<256xi32>>' stays on the heap: its length has no bound; give --bound for the argument that sets it, or cap it with 'arith.minui'}}
  %none = berth.seq.empty : !s
  %all = affine.for %i = 0 to %n iter_args(%s = %none) -> !s {
    // expected-note @below {{because of this 'berth.seq.insert'}}
    %more = berth.seq.insert %x into %s : !t into !s
    affine.yield %more : !s
  }
  %length = berth.seq.length %all : !s
  return %length : index
}

func.func @capped_length(%x: !t, %n: index) -> index {
  %c100 = arith.constant 100 : index
  %capped = arith.minui %n, %c100 : index
  %none = berth.seq.empty : !s
  %all = affine.for %i = 0 to %capped iter_args(%s = %none) -> !s {
    %more = berth.seq.insert %x into %s : !t into !s
    affine.yield %more : !s
  }
  %length = berth.seq.length %all : !s
  return %length : index
}

func.func @counts_up(%x: !t) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %none = berth.seq.empty : !s
  %end:2 = scf.while (%i = %c0, %s = %none) : (index, !s) -> (index, !s) {
    %goes_on = arith.cmpi slt, %i, %c100 : index
    scf.condition(%goes_on) %i, %s : index, !s
  } do {
  ^bb0(%i: index, %s: !s):
    %next = arith.addi %i, %c1 : index
    %more = berth.seq.insert %x into %s : !t into !s
    scf.yield %next, %more : index, !s
  }
  %length = berth.seq.length %end#1 : !s
  return %length : index
}

func.func @any_size(%number: i32, %n: index, %p: index) {
  // expected-note @below {{because of this 'memref.alloc'}}
  %x = tensor.splat %number[%n] : tensor<?xi32>
  // expected-remark @below {{stays on the heap: the size of an element has no bound; give --bound}}
  %s = berth.seq.construct %x : (tensor<?xi32>) -> !berth.seq<tensor<?xi32>>
  %y = berth.seq.at %s[%p] : !berth.seq<tensor<?xi32>> -> tensor<?xi32>
  return
}

func.func @too_large(%number: i32) -> index {
  // expected-remark @below {{stays on the heap: its bounds allow more than 64 MiB; cap its length and sizes with 'arith.minui', or give --bound}}
  %none = berth.seq.empty : !s
  %all = affine.for %i = 0 to 100000 iter_args(%s = %none) -> !s {
    %x = tensor.splat %number : !t
    %more = berth.seq.insert %x into %s : !t into !s
    affine.yield %more : !s
  }
  %length = berth.seq.length %all : !s
  return %length : index
}

func.func private @recurse(%s: !s, %again: i1) {
  %false = arith.constant false
  scf.if %again {
    func.call @recurse(%s, %false) : (!s, i1) -> ()
  }
  return
}

func.func @through_a_recursion(%x: !t, %again: i1) {
  // expected-remark @below {{stays on the heap: it passes through a call that cannot be inlined; keep it within one function}}
  %s = berth.seq.construct %x : (!t) -> !s
  // expected-note @below {{because of this 'func.call'}}
  call @recurse(%s, %again) : (!s, i1) -> ()
  return
}

func.func @read_in_parallel(%x: !t, %out: memref<2xi32>) {
  // expected-remark @below {{stays on the heap: it is used in an op that may run in parallel; concatenate it first, and use slices of that}}
  %s = berth.seq.construct %x, %x : (!t, !t) -> !s
  // expected-note @below {{because of this 'scf.forall'}}
  scf.forall (%i) in (2) {
    %t = berth.seq.at %s[%i] : !s -> !t
    %number = tensor.extract %t[%i] : !t
    memref.store %number, %out[%i] : memref<2xi32>
  }
  return
}

func.func @reduced_in_parallel(%x: !t, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{stays on the heap: it passes through an op that may run in parallel; keep it out of that op}}
  %s = berth.seq.construct %x : (!t) -> !s
  // expected-note @below {{because of this}}
  %any = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%s) -> !s {
    scf.reduce(%s : !s) {
    ^bb0(%a: !s, %b: !s):
      scf.reduce.return %a : !s
    }
  }
  %length = berth.seq.length %any : !s
  return %length : index
}
