// A memref of caches that the outside may see keeps its type.

// RUN: berth-opt --berth-flatten-caches --split-input-file --verify-diagnostics %s -o %t
// RUN: not grep 'memref<3xi32>' %t

!cells = memref<3x!enzyme.Cache<i32>>
// expected-remark @below {{are not flattened: a caller from outside gives it}}
// expected-note @below {{because of this 'func.func'}}
func.func @given(%cells: !cells) -> i32 {
  %c = affine.load %cells[0] : !cells
  %v = "enzyme.pop"(%c) : (!enzyme.Cache<i32>) -> i32
  return %v : i32
}

// -----

!cells = memref<3x!enzyme.Cache<i32>>
func.func @returned() -> !cells {
  // expected-remark @below {{are not flattened}}
  %cells = memref.alloc() : !cells
  // expected-note @below {{because of this 'func.return'}}
  return %cells : !cells
}

// -----

!cells = memref<3x!enzyme.Cache<i32>>
func.func private @make() -> !cells
func.func private @take(!cells)
func.func @external() {
  // expected-remark @below {{it comes from an op that may do anything}}
  // expected-note @below {{because of this 'func.call'}}
  %theirs = call @make() : () -> !cells
  // expected-remark @below {{an op that may do anything has it}}
  %ours = memref.alloc() : !cells
  // expected-note @below {{because of this 'func.call'}}
  call @take(%ours) : (!cells) -> ()
  return
}

// -----

func.func @of_tensors() {
  // expected-remark @below {{not flattened: no memref can hold 'tensor<2xf32>'}}
  %cells = memref.alloc() : memref<3x!enzyme.Cache<tensor<2xf32>>>
  return
}
