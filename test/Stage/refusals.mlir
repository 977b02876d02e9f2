// The trace says why a nest is not tiled or distributed further.

// RUN: berth-opt %s --berth-stage=scratchpad=512 --debug-only=berth-stage -o /dev/null 2>&1 | FileCheck %s

!square = memref<64x64xi32>

func.func @skewed(%a: !square) {
  affine.for %i = 1 to 63 {
    affine.for %j = 1 to 63 {
      // CHECK: i1 is tiled only within one iteration of i0: a dependence from refusals.mlir:[[#@LINE+2]]:7 to refusals.mlir:[[#@LINE+1]]:12 may run backward in it
      %x = affine.load %a[%i - 1, %j + 1] : !square
      affine.store %x, %a[%i, %j] : !square
    }
  }
  return
}

func.func @feeds_back(%a: !square) {
  affine.for %i = 1 to 64 {
    %x = affine.load %a[%i - 1, 63] : !square
    affine.store %x, %a[%i, 0] : !square
    // CHECK: no distribution before refusals.mlir:[[#@LINE+1]]:5: it would reverse a dependence
    affine.for %j = 1 to 64 {
      %y = affine.load %a[%i, %j - 1] : !square
      affine.store %y, %a[%i, %j] : !square
    }
  }
  return
}

func.func @large_table(%table: memref<1000xi32>, %x: i32) {
  affine.for %i = 0 to 30 {
    %at = arith.muli %i, %i : index
    // CHECK: the group of refusals.mlir:[[#@LINE+1]]:5 is not staged {{.*}} with 512 bytes free: its smallest tile has 4000 bytes
    memref.store %x, %table[%at] : memref<1000xi32>
  }
  return
}
