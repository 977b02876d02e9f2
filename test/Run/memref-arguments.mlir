// With no results, the outputs are the memref arguments as the call leaves them.
// A dynamic size comes from the file, and a layout is Berth's to arrange.

// RUN: %npy write %t.x.npy '<i4' 7 1 2 3 4 5 6 7
// RUN: %npy write %t.y.npy '<i4' 7 10 20 30 40 50 60 70
// RUN: berth run %s --check --input %t.x.npy --input %t.y.npy --output %t.0.npy --output %t.1.npy
// RUN: %npy show %t.0.npy %t.1.npy | FileCheck %s --match-full-lines
// CHECK:      <i4 (7,) 1 2 3 4 5 6 7
// CHECK-NEXT: <i4 (7,) 11 22 33 44 55 66 77

// RUN: berth run %s --input %t.x.npy --input %t.y.npy 2>&1 | FileCheck %s --check-prefix=SHOWN
// SHOWN: argument 1: int32[7] = 11 22 33 44 55 66 ...

!spaced = memref<?xi32, strided<[3], offset: 2>>
func.func @accumulate(%x: memref<?xi32>, %y: !spaced) {
  linalg.add ins(%x, %y : memref<?xi32>, !spaced) outs(%y : !spaced)
  return
}
