// Where flattening does not apply, a remark says why, and the program is still
// right and frees its caches.

// RUN: berth-opt --berth-flatten-caches --verify-diagnostics %s | FileCheck %s
// RUN: %prints %s -O0 -O2 stock

!cell = !enzyme.Cache<i32>
!cells = memref<3x!cell>
#i = affine_map<(i) -> (i)>

// The memref beside it, of the same type, is flattened all the same.
// CHECK-LABEL: @two_pushes
// CHECK: memref.alloc() : memref<3x!enzyme.Cache<i32>>
// CHECK: memref.alloc() : memref<3xi32>
// PRINTS: 7
// PRINTS: 2
// PRINTS: 1
func.func private @two_pushes(%x: i32) {
  // expected-remark @below {{are not flattened: a cache does not get exactly one push before it is stored}}
  %cells = memref.alloc() : !cells
  %beside = memref.alloc() : !cells
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%cells : !cells) {
  ^bb0(%old: !cell):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    // expected-note @below {{because of this 'enzyme.init'}}
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %n) : (!cell, i32) -> ()
    "enzyme.push"(%c, %x) : (!cell, i32) -> ()
    linalg.yield %c : !cell
  }
  affine.for %i = 0 to 3 {
    %n = arith.index_cast %i : index to i32
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %n) : (!cell, i32) -> ()
    affine.store %c, %beside[%i] : !cells
  }
  %c = affine.load %cells[2] : !cells
  %top = "enzyme.pop"(%c) : (!cell) -> i32
  %next = "enzyme.pop"(%c) : (!cell) -> i32
  %d = affine.load %beside[1] : !cells
  %only = "enzyme.pop"(%d) : (!cell) -> i32
  vector.print %top : i32
  vector.print %next : i32
  vector.print %only : i32
  return
}

// PRINTS: 7
func.func private @pushed_after_the_store(%x: i32) {
  // expected-remark @below {{a cache does not get exactly one push before it is stored}}
  %cells = memref.alloca() : !cells
  // expected-note @below {{because of this 'enzyme.init'}}
  %c = "enzyme.init"() : () -> !cell
  affine.store %c, %cells[0] : !cells
  "enzyme.push"(%c, %x) : (!cell, i32) -> ()
  %d = affine.load %cells[0] : !cells
  %v = "enzyme.pop"(%d) : (!cell) -> i32
  vector.print %v : i32
  return
}

// PRINTS: 7
func.func private @moved(%x: i32) {
  %c = "enzyme.init"() : () -> !cell
  "enzyme.push"(%c, %x) : (!cell, i32) -> ()
  // expected-remark @below {{a cache that is stored is not new}}
  %cells = memref.alloc() : !cells
  affine.store %c, %cells[0] : !cells
  %d = affine.load %cells[0] : !cells
  // expected-note @below {{because of this 'affine.store'}}
  affine.store %d, %cells[1] : !cells
  %e = affine.load %cells[1] : !cells
  %v = "enzyme.pop"(%e) : (!cell) -> i32
  vector.print %v : i32
  return
}

// PRINTS: 14
// PRINTS: 7
func.func private @pushed_when_loaded(%x: i32) {
  %c = "enzyme.init"() : () -> !cell
  "enzyme.push"(%c, %x) : (!cell, i32) -> ()
  // expected-remark @below {{a cache that is loaded has more to do than one pop}}
  %cells = memref.alloc() : !cells
  affine.store %c, %cells[0] : !cells
  %d = affine.load %cells[0] : !cells
  %y = arith.addi %x, %x : i32
  // expected-note @below {{because of this 'enzyme.push'}}
  "enzyme.push"(%d, %y) : (!cell, i32) -> ()
  affine.for %i = 0 to 2 {
    %e = affine.load %cells[0] : !cells
    %v = "enzyme.pop"(%e) : (!cell) -> i32
    vector.print %v : i32
  }
  return
}

// PRINTS: 7
func.func private @copied(%x: i32) {
  // expected-remark @below {{an op that may do anything has it}}
  %cells = memref.alloc() : !cells
  affine.for %i = 0 to 3 {
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %x) : (!cell, i32) -> ()
    affine.store %c, %cells[%i] : !cells
  }
  %copy = memref.alloc() : !cells
  // expected-note @below {{because of this 'memref.copy'}}
  memref.copy %cells, %copy : !cells to !cells
  %d = affine.load %copy[1] : !cells
  %v = "enzyme.pop"(%d) : (!cell) -> i32
  vector.print %v : i32
  return
}

// The caches outlive the function that makes them.
// PRINTS: 7
// PRINTS: 14
func.func private @make(%x: i32) -> !cells {
  // expected-remark @below {{a cache does not get exactly one push before it is stored}}
  %cells = memref.alloc() : !cells
  %y = arith.addi %x, %x : i32
  affine.for %i = 0 to 3 {
    // expected-note @below {{because of this 'enzyme.init'}}
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %y) : (!cell, i32) -> ()
    "enzyme.push"(%c, %x) : (!cell, i32) -> ()
    affine.store %c, %cells[%i] : !cells
  }
  return %cells : !cells
}

func.func @main() -> i32 {
  %x = arith.constant 7 : i32
  call @two_pushes(%x) : (i32) -> ()
  call @pushed_after_the_store(%x) : (i32) -> ()
  call @moved(%x) : (i32) -> ()
  call @pushed_when_loaded(%x) : (i32) -> ()
  call @copied(%x) : (i32) -> ()
  %cells = call @make(%x) : (i32) -> !cells
  affine.for %i = 0 to 2 {
    %c = affine.load %cells[1] : !cells
    %v = "enzyme.pop"(%c) : (!cell) -> i32
    vector.print %v : i32
  }
  %zero = arith.constant 0 : i32
  return %zero : i32
}
