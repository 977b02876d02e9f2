// Flattening at two and three levels: caches of caches, caches that hold memrefs
// of caches, and such memrefs on the tape of an outer loop.

// RUN: %prints %s -O0 -O2 stock
// RUN: berth-opt --berth-flatten-caches --verify-diagnostics %s | FileCheck %s --implicit-check-not='x!enzyme.Cache'

!cell = !enzyme.Cache<i32>
!twice = !enzyme.Cache<!cell>
!row = memref<2x!cell>
!rowCell = !enzyme.Cache<!row>
!plane = memref<2x!rowCell>
!planeCell = !enzyme.Cache<!plane>
#i = affine_map<(i) -> (i)>

// CHECK: func.func private @row(%{{.*}}: i32) -> memref<2xi32>
func.func private @row(%prefix: i32) -> !row {
  %ten = arith.constant 10 : i32
  %shifted = arith.muli %prefix, %ten : i32
  %row = memref.alloc() : !row
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%row : !row) {
  ^bb0(%old: !cell):
    %i = linalg.index 0 : index
    %digit = arith.index_cast %i : index to i32
    %v = arith.addi %shifted, %digit : i32
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %v) : (!cell, i32) -> ()
    linalg.yield %c : !cell
  }
  return %row : !row
}

func.func private @show(%row: !row) {
  affine.for %i = 0 to 2 {
    %c = affine.load %row[%i] : !row
    %v = "enzyme.pop"(%c) : (!cell) -> i32
    vector.print %v : i32
  }
  return
}

// CHECK-LABEL: @cache_of_cache
// CHECK-NOT: enzyme.
// PRINTS: 25
func.func private @cache_of_cache() {
  %cells = memref.alloc() : memref<6x!twice>
  affine.for %i = 0 to 6 {
    %n = arith.index_cast %i : index to i32
    %v = arith.muli %n, %n : i32
    %inner = "enzyme.init"() : () -> !cell
    %outer = "enzyme.init"() : () -> !twice
    "enzyme.push"(%inner, %v) : (!cell, i32) -> ()
    "enzyme.push"(%outer, %inner) : (!twice, !cell) -> ()
    affine.store %outer, %cells[%i] : memref<6x!twice>
  }
  %outer = affine.load %cells[5] : memref<6x!twice>
  %inner = "enzyme.pop"(%outer) : (!twice) -> !cell
  %v = "enzyme.pop"(%inner) : (!cell) -> i32
  vector.print %v : i32
  return
}

// CHECK-LABEL: @in_a_loop
// CHECK: !enzyme.Cache<memref<2xi32>>
// PRINTS: 20
// PRINTS: 21
// PRINTS: 10
// PRINTS: 11
func.func private @in_a_loop() {
  %tape = "enzyme.init"() : () -> !rowCell
  affine.for %i = 1 to 3 {
    %n = arith.index_cast %i : index to i32
    %row = func.call @row(%n) : (i32) -> !row
    "enzyme.push"(%tape, %row) : (!rowCell, !row) -> ()
  }
  affine.for %i = 1 to 3 {
    %row = "enzyme.pop"(%tape) : (!rowCell) -> !row
    func.call @show(%row) : (!row) -> ()
  }
  return
}

// CHECK-LABEL: @three_deep
// CHECK: memref.alloc() : memref<2xmemref<2xmemref<2xi32>>>
// PRINTS: 20
// PRINTS: 21
// PRINTS: 30
// PRINTS: 31
// PRINTS: 0
// PRINTS: 1
// PRINTS: 10
// PRINTS: 11
func.func private @three_deep() {
  %all = memref.alloc() : memref<2x!planeCell>
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%all : memref<2x!planeCell>) {
  ^bb0(%oldPlane: !planeCell):
    %i = linalg.index 0 : index
    %first = arith.addi %i, %i : index
    %plane = memref.alloc() : !plane
    linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%plane : !plane) {
    ^bb0(%oldRow: !rowCell):
      %j = linalg.index 0 : index
      %number = arith.addi %first, %j : index
      %n = arith.index_cast %number : index to i32
      %row = func.call @row(%n) : (i32) -> !row
      %c = "enzyme.init"() : () -> !rowCell
      "enzyme.push"(%c, %row) : (!rowCell, !row) -> ()
      linalg.yield %c : !rowCell
    }
    %c = "enzyme.init"() : () -> !planeCell
    "enzyme.push"(%c, %plane) : (!planeCell, !plane) -> ()
    linalg.yield %c : !planeCell
  }
  affine.for %i = 0 to 2 {
    %c = affine.load %all[1 - %i] : memref<2x!planeCell>
    %plane = "enzyme.pop"(%c) : (!planeCell) -> !plane
    affine.for %j = 0 to 2 {
      %d = affine.load %plane[%j] : !plane
      %row = "enzyme.pop"(%d) : (!rowCell) -> !row
      func.call @show(%row) : (!row) -> ()
    }
  }
  return
}

func.func @main() -> i32 {
  call @cache_of_cache() : () -> ()
  call @in_a_loop() : () -> ()
  call @three_deep() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
