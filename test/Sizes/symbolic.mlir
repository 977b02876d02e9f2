// %a has n elements and %b has m, and they are never live together. So the
// arena is as large as the larger of the two, beside the n * m of %c.

// DEFINE: %{run} = berth run -O1 --check --align 4 %s --input %t.n.npy --input %t.m.npy
// RUN: %npy write %t.n.npy '<i8' '' 100
// RUN: %npy write %t.m.npy '<i8' '' 7
// RUN: %{run} 2>&1 | FileCheck %s
// RUN: %npy write %t.n.npy '<i8' '' 7
// RUN: %npy write %t.m.npy '<i8' '' 100
// RUN: %{run} 2>&1 | FileCheck %s

// (100 + 700) * 4 bytes, and 4 for the alignment.
// CHECK: {{^}}planned 3.13 KiB at the peak, in 1 allocation

// RUN: berth compile -O1 %s -o %t --json - | %plan 'arena_bytes is None and not proven' \
// RUN:   'a.placement == b.placement == c.placement == "symbolic"'
// RUN: berth verify %t 2>&1 | grep "3 buffers: none overlaps"

// RUN: sed -E '/berth.buffer/s/view (%[a-z]+)\[%[a-z0-9_]+\]/view \1[%zero]/; /func.func/a %zero = arith.constant 0 : index' \
// RUN:   %t > %t.bad
// RUN: %exits 1 berth verify %t.bad 2>&1 | grep "overlaps buffer '.' while both are live"

// With bounds, everything is fixed: (10 + 10 * 8) * 4 bytes.
// RUN: berth compile -O1 %s --align 4 --bound 0=10 --bound 1=8 -o %t.fixed --json - | %plan \
// RUN:   'arena_bytes == 360 and proven' 'a.placement == b.placement == c.placement == "fixed"'
// RUN: %npy write %t.m.npy '<i8' '' 8
// RUN: berth run --check %t.fixed --input %t.n.npy --input %t.m.npy | grep -x 3
// RUN: %npy write %t.m.npy '<i8' '' 9
// RUN: %exits 1 berth run %t.fixed --input %t.n.npy --input %t.m.npy 2>&1 | \
// RUN:   grep "argument 1 of 'main' is outside its bound, 0 to 8"

func.func @main(%n: index, %m: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c = memref.alloc(%n, %m) : memref<?x?xi32> loc("c")
  linalg.fill ins(%one : i32) outs(%c : memref<?x?xi32>)
  %a = memref.alloc(%n) : memref<?xi32> loc("a")
  linalg.fill ins(%one : i32) outs(%a : memref<?xi32>)
  %x = memref.load %a[%c0] : memref<?xi32>
  %two = arith.addi %x, %one : i32
  %b = memref.alloc(%m) : memref<?xi32> loc("b")
  linalg.fill ins(%two : i32) outs(%b : memref<?xi32>)
  %y = memref.load %b[%c0] : memref<?xi32>
  %z = memref.load %c[%c0, %c0] : memref<?x?xi32>
  %result = arith.addi %y, %z : i32
  return %result : i32
}
