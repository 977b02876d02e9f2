// C passes sequences to public functions and frees their results, as the manual
// says, and external functions borrow one and hand one over. The argument is
// [1 2 3] [4 5 6 7 8 9].

// DEFINE: %{compile} = berth compile --alloc-fn take --free-fn give --emit llvm %s -o %t.ll
// DEFINE: %{run} = clang -w %t.ll %S/Inputs/layout.c -o %t.exe && %t.exe | FileCheck %s

// RUN: %{compile} -O0
// RUN: %{run}
// RUN: %{compile}
// RUN: %{run}

// With a bound on its length, the argument's sequence has a pool.
// RUN: %{compile} --entry same --bound 0:0=2 --json %t.json
// RUN: %plan 'sequence.placement == "fixed"' < %t.json
// RUN: %{run}

// RUN: berth compile %s 2> %t.err | FileCheck %s --check-prefix=TYPE
// TYPE: func.func @rotate(%{{.*}}: memref<?xmemref<?x3xf32>>) -> memref<?xmemref<?x3xf32>>
// RUN: grep "remark: .*berth.seq.* stays on the heap: it passes through a call" %t.err

// RUN: %exits 1 berth run --entry same %s 2>&1 | grep "error: .*memref<?xmemref<?x3xf32>>"

!t = tensor<?x3xf32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>

func.func private @borrow(!s) attributes {llvm.emit_c_interface}
func.func private @hand_over() -> !s attributes {llvm.emit_c_interface}

// An element that is there twice is freed twice, so the two must be distinct.
// CHECK: rotate: [4 5 6 7 8 9] [0 2 3] [0 2 3].
func.func @rotate(%s: !s) -> !s {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0. : f32
  %first = berth.seq.at %s[%c0] : !s -> !t
  %rest = berth.seq.erase %s[%c0] : !s
  %written = tensor.insert %zero into %first[%c0, %c0] : !t
  %once = berth.seq.insert %written into %rest : !t into !s
  %twice = berth.seq.insert %written into %once : !t into !s
  return %twice : !s
}

// CHECK-NEXT: same: [1 2 3] [4 5 6 7 8 9].
// CHECK-NEXT: same of none:.
func.func @same(%s: !s) -> !s {
  return %s : !s
}

// CHECK-NEXT: unset_first: unset [4 5 6 7 8 9].
func.func @unset_first(%r: !r) -> !r {
  %c0 = arith.constant 0 : index
  berth.seq.unset %r[%c0] : !r
  return %r : !r
}

// Of the two elements that C hands over, one is erased and one goes back to it.
// CHECK-NEXT: borrowed: [11 12 13] [14 15 16 17 18 19] [1 2 3].
// CHECK-NEXT: through_c: [14 15 16 17 18 19] [1 2 3].
func.func @through_c(%s: !s) -> !s {
  %c0 = arith.constant 0 : index
  %first = berth.seq.at %s[%c0] : !s -> !t
  %given = call @hand_over() : () -> !s
  %more = berth.seq.insert %first into %given : !t into !s
  call @borrow(%more) : (!s) -> ()
  %rest = berth.seq.erase %more[%c0] : !s
  return %rest : !s
}

// CHECK-NEXT: argument: [1 2 3] [4 5 6 7 8 9].
// CHECK-NEXT: empty:.
// CHECK-NEXT: {{^}}0 blocks left
