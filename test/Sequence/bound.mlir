// The argument sets the length, so the sequence has a pool only with --bound. The
// callee that appends is inlined, and uses that pool. With n = 10 the elements are
// 0 to 9, and the last but one is 8.

// RUN: %npy write %t.10.npy '<i8' '' 10
// RUN: %npy write %t.11.npy '<i8' '' 11

// RUN: %exits 3 berth compile %s --budget 1MiB 2>&1 | FileCheck %s
// CHECK: remark: this '!berth.seq<tensor<64xi32>>' stays on the heap: its length has no bound; give --bound
// CHECK: error: {{.*}}budget

// Each element takes 128 + 256 bytes.
// RUN: berth compile %s --bound 0=10 --budget 5KiB --json %t.json -o %t.planned 2>&1 | not grep remark
// RUN: %plan '10 * 384 < sequence.bytes == arena_bytes <= 5 * 1024' 'len(buffers) == 1' < %t.json
// RUN: %exits 3 berth compile %s --bound 0=10 --budget 3KiB
// RUN: berth run %s --bound 0=10 --check --input %t.10.npy 2> %t.err | grep -x 8
// RUN: grep "^planned .* in 1 allocation$" %t.err

// The planned program is in stock dialects. It can be checked, and planned again.
// RUN: mlir-opt %t.planned -o /dev/null
// RUN: berth verify %t.planned 2>&1 | grep "none overlaps"
// RUN: berth compile %t.planned --bound 0=10 --json %t.json -o %t.again
// RUN: %plan '10 * 384 < arena_bytes <= 5 * 1024' < %t.json
// RUN: berth run %t.again --check --input %t.10.npy | grep -x 8
// RUN: not berth run %t.planned --input %t.11.npy 2>&1 | grep "is outside its bound, 0 to 10"

// A sequence on the heap is still there for a budget when it is planned again.
// RUN: berth compile %s -o %t.heap
// RUN: berth verify %t.heap 2>&1 | grep "none overlaps"
// RUN: %exits 3 berth compile %t.heap --budget 1MiB
// RUN: berth compile %t.heap | berth run - --check --input %t.11.npy | grep -x 9

// With a workspace, nothing is allocated. Nor does any form need a library.
// RUN: berth compile %s --bound 0=10 --workspace arg --emit llvm -o %t.ll
// RUN: grep -o '^declare [^(]*' %t.ll | not grep -Ev '@(abort|write|llvm\..*)$'
// RUN: berth run %s --bound 0=10 --workspace arg --input %t.10.npy | grep -x 8
// RUN: berth compile %s --emit llvm -o %t.ll
// RUN: grep -o '^declare [^(]*' %t.ll | not grep -Ev '@(malloc|free|abort|write|llvm\..*)$'

!t = tensor<64xi32>
!s = !berth.seq<!t>

func.func private @append(%s: !s, %i: index) -> !s {
  %number = arith.index_cast %i : index to i32
  %t = tensor.splat %number : !t
  %more = berth.seq.insert %t into %s : !t into !s
  return %more : !s
}

func.func @forward(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last_but_one = arith.constant -2 : index
  %none = berth.seq.empty : !s
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%s = %none) -> !s {
    %more = func.call @append(%s, %i) : (!s, index) -> !s
    scf.yield %more : !s
  }
  %t = berth.seq.at %all[%last_but_one] : !s -> !t
  %result = tensor.extract %t[%c1] : !t
  return %result : i32
}
