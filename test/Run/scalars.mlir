// A scalar argument is an array of rank 0. Scalar results go to standard output,
// one on each line.

// RUN: %npy write %t.n.npy '<i4' '' -7
// RUN: %npy write %t.x.npy '<f8' '' 0.75
// RUN: berth run %s --input %t.n.npy --input %t.x.npy | FileCheck %s --match-full-lines

// CHECK:      49
// CHECK-NEXT: 1.5
// CHECK-NEXT: true

func.func @main(%n: i32, %x: f64) -> (i32, f64, i1) {
  %square = arith.muli %n, %n : i32
  %twice = arith.addf %x, %x : f64
  %less = arith.cmpi slt, %n, %square : i32
  return %square, %twice, %less : i32, f64, i1
}
