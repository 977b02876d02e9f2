// Each stop at run time, with its message and its line. The numbers just short of
// a stop go through.

// RUN: berth compile %s --emit llvm -o %t.ll
// RUN: clang -w -rdynamic %t.ll %S/Inputs/stops.c -o %t.exe
// RUN: %t.exe at -2 at 1 insert -2 insert 2 erase -2 erase 1 erase_last 2 store -2 store 1 \
// RUN:   unset -2 unset 1 read_slot 0 join_slots 1 slots 0 insert_shape 2 at_shape 2 at_rank 0 \
// RUN:   stack 2 join 2 scan 2 split_by 1 split_sizes 3 | grep -x "no stop"

// DEFINE: %{stops} = not --crash %t.exe
// RUN: (%{stops} at -3 && %{stops} at 2 && %{stops} insert -3 && %{stops} insert 3 && \
// RUN:  %{stops} erase -3 && %{stops} erase 2 && %{stops} erase_last 3 && %{stops} store 2 && \
// RUN:  %{stops} unset -3 && %{stops} read_slot 1 && %{stops} read_slot 2 && \
// RUN:  %{stops} join_slots 2 && %{stops} slots -1 && %{stops} slots 4611686018427387904 && \
// RUN:  %{stops} insert_shape 3 && %{stops} at_shape 1 && %{stops} at_rank 1 && \
// RUN:  %{stops} stack 3 && %{stops} join 3 && %{stops} scan 3 && %{stops} split_by 0 && \
// RUN:  %{stops} split_by -1 && %{stops} split_sizes -1 && %{stops} split_sizes 4 && \
// RUN:  %{stops} split_sizes 2) 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=berth

!t = tensor<2xi32>
!v = tensor<?xi32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>
!open = !berth.seq<!v>

func.func private @two() -> !s {
  %x = arith.constant dense<1> : !t
  %s = berth.seq.construct %x, %x : (!t, !t) -> !s
  return %s : !s
}

func.func private @ones(%n: index) -> !v {
  %one = arith.constant 1 : i32
  %v = tensor.splat %one[%n] : !v
  return %v : !v
}

func.func @at(%p: index) {
  %s = call @two() : () -> !s
  // CHECK-COUNT-2: berth: a position is out of range for its sequence, at line [[@LINE+1]]
  %x = berth.seq.at %s[%p] : !s -> !t
  return
}

func.func @insert(%p: index) {
  %s = call @two() : () -> !s
  %x = arith.constant dense<2> : !t
  // CHECK-COUNT-2: berth: a position is out of range for its sequence, at line [[@LINE+1]]
  %more = berth.seq.insert %x into %s[%p] : !t into !s
  return
}

func.func @erase(%p: index) {
  %s = call @two() : () -> !s
  // CHECK-COUNT-2: berth: a position is out of range for its sequence, at line [[@LINE+1]]
  %fewer = berth.seq.erase %s[%p] : !s
  return
}

func.func @erase_last(%times: index) {
  %two = call @two() : () -> !s
  %rest = affine.for %i = 0 to %times iter_args(%s = %two) -> !s {
    // CHECK: berth: a position is out of range for its sequence, at line [[@LINE+1]]
    %fewer = berth.seq.erase %s : !s
    affine.yield %fewer : !s
  }
  return
}

func.func @store(%p: index) {
  %c2 = arith.constant 2 : index
  %x = arith.constant dense<2> : !t
  %r = berth.seq.slots %c2 : !r
  // CHECK: berth: a position is out of range for its sequence, at line [[@LINE+1]]
  berth.seq.store %x into %r[%p] : !t into !r
  return
}

func.func @unset(%p: index) {
  %c2 = arith.constant 2 : index
  %r = berth.seq.slots %c2 : !r
  // CHECK: berth: a position is out of range for its sequence, at line [[@LINE+1]]
  berth.seq.unset %r[%p] : !r
  return
}

// Slot 1 is unset again, and slot 2 is never set.
func.func @read_slot(%p: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant dense<2> : !t
  %r = berth.seq.slots %c3 : !r
  berth.seq.store %x into %r[%c0] : !t into !r
  berth.seq.store %x into %r[%c1] : !t into !r
  berth.seq.unset %r[%c1] : !r
  // CHECK-COUNT-2: berth: an unset slot of a sequence is read, at line [[@LINE+1]]
  %y = berth.seq.at %r[%p] : !r -> !t
  return
}

func.func @join_slots(%n: index) {
  %c0 = arith.constant 0 : index
  %x = arith.constant dense<2> : !t
  %r = berth.seq.slots %n : !r
  berth.seq.store %x into %r[%c0] : !t into !r
  // CHECK: berth: an unset slot of a sequence is read, at line [[@LINE+1]]
  %all = berth.seq.concat %r axis 0 : !r -> !v
  return
}

func.func @slots(%n: index) {
  // CHECK-COUNT-2: berth: the length of a sequence is negative or too large, at line [[@LINE+1]]
  %r = berth.seq.slots %n : !r
  return
}

func.func @insert_shape(%n: index) {
  %v = call @ones(%n) : (index) -> !v
  // CHECK: berth: an element of a sequence does not have the shape of its type, at line [[@LINE+1]]
  %s = berth.seq.construct %v : (!v) -> !s
  return
}

func.func @at_shape(%n: index) {
  %c0 = arith.constant 0 : index
  %v = call @ones(%n) : (index) -> !v
  %s = berth.seq.construct %v : (!v) -> !open
  // CHECK: berth: an element of a sequence does not have the shape of its type, at line [[@LINE+1]]
  %x = berth.seq.at %s[%c0] : !open -> !t
  return
}

func.func @at_rank(%p: index) {
  %vector = arith.constant dense<2> : !t
  %matrix = arith.constant dense<2> : tensor<2x1xi32>
  %s = berth.seq.construct %vector, %matrix : (!t, tensor<2x1xi32>) -> !berth.seq<tensor<*xi32>>
  // CHECK: berth: an element of a sequence does not have the shape of its type, at line [[@LINE+1]]
  %x = berth.seq.at %s[%p] : !berth.seq<tensor<*xi32>> -> !v
  return
}

func.func @stack(%n: index) {
  %x = arith.constant dense<2> : !t
  %v = call @ones(%n) : (index) -> !v
  %s = berth.seq.construct %x, %v : (!t, !v) -> !open
  // CHECK: berth: the elements of a concatenation differ in shape, at line [[@LINE+1]]
  %all = berth.seq.concat %s axis 0 stack : !open -> tensor<?x?xi32>
  return
}

func.func @join(%n: index) {
  %x = arith.constant dense<2> : !t
  %v = call @ones(%n) : (index) -> !v
  %s = berth.seq.construct %x, %v : (!t, !v) -> !open
  // CHECK: berth: a concatenation does not have the size of its type, at line [[@LINE+1]]
  %all = berth.seq.concat %s axis 0 : !open -> tensor<4xi32>
  return
}

// A scan has no sequence left, and still checks its elements.
func.func @scan(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !s
  %s = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %none) -> !s {
    %v = func.call @ones(%n) : (index) -> !v
    %more = berth.seq.insert %v into %so_far : !v into !s
    scf.yield %more : !s
  }
  // CHECK: berth: an element does not have the shape of its type, at line [[@LINE+1]]
  %all = berth.seq.concat %s axis 0 stack : !s -> tensor<?x2xi32>
  %first = tensor.extract %all[%c0, %c0] : tensor<?x2xi32>
  return %first : i32
}

func.func @split_by(%k: index) {
  %x = arith.constant dense<2> : tensor<4xi32>
  // CHECK-COUNT-2: berth: a sequence is split into pieces of a size below 1, at line [[@LINE+1]]
  %s = berth.seq.split %x by %k axis 0 : (tensor<4xi32>, index) -> !open
  return
}

func.func @split_sizes(%second: index) {
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<2> : tensor<4xi32>
  %sizes = tensor.from_elements %c1, %second : tensor<2xindex>
  // CHECK-COUNT-3: berth: the sizes of a split do not add up to its axis, at line [[@LINE+1]]
  %s = berth.seq.split %x by %sizes axis 0 : (tensor<4xi32>, tensor<2xindex>) -> !open
  return
}
