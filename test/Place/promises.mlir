// What the program promises of separate buffers, or of an op where it runs, need
// not hold in an arena or on entry.

// RUN: %returns 12 %s
// RUN: berth compile -O1 %s | FileCheck %s --implicit-check-not=distinct_objects

// CHECK-LABEL: @from_outside
// CHECK: memref.distinct_objects
func.func @from_outside(%a: memref<i32>, %b: memref<i32>) {
  %from, %to = memref.distinct_objects %a, %b : memref<i32>, memref<i32>
  memref.copy %from, %to : memref<i32> to memref<i32>
  return
}

// Below 4, the flags would make the size of the arena poison.
// CHECK-LABEL: @guarded_size
// CHECK-NOT: {{overflow|exact}}
// CHECK: berth.arena
func.func @guarded_size(%n: index, %out: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  scf.for %i = %c4 to %n step %c4 {
    %rest = arith.subi %n, %c4 overflow<nuw> : index
    %size = arith.divsi %rest, %c4 exact : index
    %a = memref.alloc(%size) : memref<?xi32>
    linalg.fill ins(%one : i32) outs(%a : memref<?xi32>)
    %x = memref.load %a[%c0] : memref<?xi32>
    memref.store %x, %out[] : memref<i32>
  }
  return
}

// 'c' takes the bytes of 'a', and holds 4 times the index.
func.func @main() -> i32 {
  %a0 = memref.alloc() : memref<64xi32>
  %b0 = memref.alloc() : memref<64xi32>
  %c0 = memref.alloc() : memref<64xi32>
  %a, %b, %c = memref.distinct_objects %a0, %b0, %c0 : memref<64xi32>, memref<64xi32>, memref<64xi32>
  affine.for %i = 0 to 64 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %a[%i] : memref<64xi32>
  }
  linalg.add ins(%a, %a : memref<64xi32>, memref<64xi32>) outs(%b : memref<64xi32>)
  linalg.add ins(%b, %b : memref<64xi32>, memref<64xi32>) outs(%c : memref<64xi32>)
  %result = affine.load %c[3] : memref<64xi32>
  return %result : i32
}
