// A pop from an empty tape stops with its message and its line, in each form of
// tape. The last pop before that goes through.

// DEFINE: %{compile} = berth compile %s --emit llvm -o %t.ll
// DEFINE: %{link} = clang -w -rdynamic %t.ll %S/../Sequence/Inputs/stops.c -o %t.exe
// DEFINE: %{passes} = %t.exe flat 3 counted 3 chunked 3 chunked 8 chunked 30 never_pushed 0 \
// DEFINE:   | grep -x "no stop"
// DEFINE: %{stop} = not --crash %t.exe
// DEFINE: %{stops} = (%{stop} flat 4 && %{stop} counted 4 && %{stop} chunked 31 && \
// DEFINE:   %{stop} never_pushed 1 && %{stop} never_grown 0 && %{stop} forwarded 0) 2>&1 \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not=berth

// RUN: %{compile} -O0 && %{link} && %{passes} && %{stops}
// RUN: %{compile} && %{link} && %{passes} && %{stops}

// The tapes have the forms that their names say.
// RUN: berth-opt %s --berth-compile --verify-diagnostics -o /dev/null
// RUN: %{compile} --entry flat --json %t.json && %plan 'tape.bytes == 3 * 8' < %t.json
// RUN: %{compile} --entry counted --json %t.json && %plan 'not buffers' < %t.json

!t = !berth.tape<index>

func.func @flat(%pops: index) -> index {
  %tape = berth.tape.create : !t
  affine.for %i = 0 to 3 {
    berth.tape.push %tape, %i : !t
  }
  %all = affine.for %i = 0 to %pops iter_args(%sum = %pops) -> index {
    // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

func.func @counted(%pops: index) {
  %tape = berth.tape.create : !t
  affine.for %i = 0 to 3 {
    berth.tape.push %tape, %i : !t
  }
  affine.for %i = 0 to %pops {
    // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
    %x = berth.tape.pop %tape : !t
  }
  return
}

// Its 30 values take three chunks.
func.func @chunked(%pops: index) -> index {
  %c1 = arith.constant 1 : index
  %c30 = arith.constant 30 : index
  // expected-remark @below {{grows on the heap}}
  %tape = berth.tape.create : !t
  cf.br ^loop(%c30 : index)
^loop(%left: index):
  berth.tape.push %tape, %left : !t
  %less = arith.subi %left, %c1 : index
  %goes_on = arith.cmpi ne, %left, %c1 : index
  cf.cond_br %goes_on, ^loop(%less : index), ^end
^end:
  %all = affine.for %i = 0 to %pops iter_args(%sum = %pops) -> index {
    // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
    %x = berth.tape.pop %tape : !t
    %more = arith.addi %sum, %x : index
    affine.yield %more : index
  }
  return %all : index
}

func.func @never_pushed(%pops: index) -> index {
  %tape = berth.tape.create : !t
  %last = affine.for %i = 0 to %pops iter_args(%before = %pops) -> index {
    // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
    %x = berth.tape.pop %tape : !t
    affine.yield %x : index
  }
  return %last : index
}

// With no push, it has no chunk.
func.func @never_grown(%pushes: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{grows on the heap}}
  %tape = berth.tape.create : !t
  cf.br ^loop(%pushes : index)
^loop(%left: index):
  %goes_on = arith.cmpi ne, %left, %c0 : index
  cf.cond_br %goes_on, ^push, ^end
^push:
  berth.tape.push %tape, %left : !t
  %less = arith.subi %left, %c1 : index
  cf.br ^loop(%less : index)
^end:
  // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
  %x = berth.tape.pop %tape : !t
  return %x : index
}

// The first pop becomes the value itself, and the second still stops.
func.func @forwarded(%a: index) -> index {
  %tape = berth.tape.create : !t
  berth.tape.push %tape, %a : !t
  %x = berth.tape.pop %tape : !t
  // CHECK: berth: a value is popped from an empty tape, at line [[@LINE+1]]
  %y = berth.tape.pop %tape : !t
  return %x : index
}
