// What -berth-print-sizes knows: each size in terms of the values where tracing
// ends, its bounds on entry, and the trip counts of loops.

// RUN: berth-opt %s -berth-print-sizes -o /dev/null | FileCheck %s

// CHECK-LABEL: @through_views
func.func @through_views(%m: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %n = memref.dim %flat, %c0 : memref<?xf32>
  // CHECK-NEXT: dim(<memref.alloc at print.mlir:[[#@LINE+2]]:8>, 0) is dim(%arg0, 0) * dim(%arg0, 1)
  // CHECK-NEXT: on entry = dim(%arg0, 0) * dim(%arg0, 1)
  %a = memref.alloc(%n) : memref<?xf32>
  return
}

// A size from data has no expression on entry, but may have bounds.
// CHECK-LABEL: @from_data
func.func @from_data(%sizes: memref<index>) {
  %c9 = arith.constant 9 : index
  %n = memref.load %sizes[] : memref<index>
  %capped = arith.minui %n, %c9 : index
  // CHECK-NEXT: is minui(<memref.load at print.mlir:[[#@LINE-2]]:8>, 9)
  // CHECK-NEXT: on entry in [0, 9], at most 9
  %a = memref.alloc(%capped) : memref<?xf32>
  return
}

// A size that a loop only passes around is the one that enters it. One that
// grows is not.
// CHECK-LABEL: @carried
func.func @carried(%m: memref<?xf32>, %n: index) -> (memref<?xf32>, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK-NEXT: scf.for at print.mlir:[[#@LINE+1]]:10 runs maxsi(%arg1, 0) times
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %m, %b = %m) -> (memref<?xf32>, memref<?xf32>) {
    %same = memref.dim %a, %c0 : memref<?xf32>
    // CHECK-NEXT: is dim(%arg0, 0)
    // CHECK-NEXT: on entry = dim(%arg0, 0)
    %x = memref.alloc(%same) : memref<?xf32>
    %last = memref.dim %b, %c0 : memref<?xf32>
    %more = arith.addi %last, %c1 : index
    // CHECK-NEXT: is dim(<argument 2 of scf.for at {{.*}}>, 0) + 1
    // CHECK-NEXT: on entry in [{{.*}}, unknown]
    %y = memref.alloc(%more) : memref<?xf32>
    scf.yield %x, %y : memref<?xf32>, memref<?xf32>
  }
  // CHECK-NEXT: dim(<result 0 of scf.for at {{.*}}>, 0) is dim(%arg0, 0)
  // CHECK-NEXT: on entry = dim(%arg0, 0)
  // CHECK-NEXT: is dim(<result 1 of scf.for at {{.*}}>, 0)
  return %r#0, %r#1 : memref<?xf32>, memref<?xf32>
}

// Berth has no rule for these two ops, and asks ValueBoundsOpInterface.
// CHECK-LABEL: @by_value_bounds
func.func @by_value_bounds(%t: tensor<?xf32>, %i: index, %zero: f32) -> tensor<?xf32> {
  %parts:2 = affine.delinearize_index %i into (4, 8) : index, index
  // CHECK-NEXT: dim(<memref.alloc
  // CHECK-NEXT: at most 7
  %a = memref.alloc(%parts#1) : memref<?xf32>
  %padded = tensor.pad %t low[1] high[2] {
  ^bb0(%j: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  // CHECK-NEXT: dim(<tensor.pad at {{.*}}>, 0) is dim(%arg0, 0) + 3
  return %padded : tensor<?xf32>
}

// CHECK-LABEL: @counting_while
func.func @counting_while(%flags: memref<?xi1>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  // CHECK: scf.while at {{.*}} runs at most 4 times
  %r = scf.while (%i = %c0) : (index) -> index {
    %flag = memref.load %flags[%i] : memref<?xi1>
    %below = arith.cmpi slt, %i, %c10 : index
    %goes = arith.andi %flag, %below : i1
    scf.condition(%goes) %i : index
  } do {
  ^bb0(%i: index):
    %next = arith.addi %i, %c3 : index
    scf.yield %next : index
  }
  return
}
