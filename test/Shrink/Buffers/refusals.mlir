// Each rewrite that is not made says which of its conditions failed.

// RUN: berth-opt --berth-shrink --debug-only=berth-buffer-opt %s -o /dev/null 2>&1 | FileCheck %s

!m = memref<4xi32>
func.func private @use(!m)
func.func private @use_any(memref<?xi32>)

//      CHECK: coalesce: memref.copy at both: refused: the source is used later
// CHECK-NEXT: read source: memref.copy at both: refused: the target is used earlier, or written again
// CHECK-NEXT: build in target: memref.copy at both: refused: the source is used later
func.func @both_written() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  func.call @use(%a) : (!m) -> ()
  memref.copy %a, %b : !m to !m loc("both")
  func.call @use(%b) : (!m) -> ()
  func.call @use(%a) : (!m) -> ()
  return
}

// CHECK: coalesce: memref.copy at aligned: refused: the source is not a whole buffer of the target's type and alignment
func.func @alignment() {
  %a = memref.alloc() : !m
  %b = memref.alloc() {alignment = 4096} : !m
  func.call @use(%a) : (!m) -> ()
  memref.copy %a, %b : !m to !m loc("aligned")
  func.call @use(%b) : (!m) -> ()
  return
}

// CHECK: coalesce: memref.copy at stack: refused: the source is on the stack, and the target outlives it
func.func @stack(%x: i32, %i: index) -> !m {
  %a = memref.alloca() : !m
  %b = memref.alloc() : !m
  memref.store %x, %a[%i] : !m
  memref.copy %a, %b : !m to !m loc("stack")
  return %b : !m
}

// CHECK: elide copy: memref.copy at unequal: refused: the sizes are not proven equal
// CHECK: coalesce: memref.copy at equal: done
func.func @sizes(%n: index, %other: index) {
  %two = arith.constant 2 : index
  %sum = arith.addi %n, %n : index
  %product = arith.muli %n, %two : index
  %a = memref.alloc(%sum) : memref<?xi32>
  %b = memref.alloc(%product) : memref<?xi32>
  %c = memref.alloc(%other) : memref<?xi32>
  func.call @use_any(%a) : (memref<?xi32>) -> ()
  memref.copy %a, %b : memref<?xi32> to memref<?xi32> loc("equal")
  memref.copy %b, %c : memref<?xi32> to memref<?xi32> loc("unequal")
  func.call @use_any(%c) : (memref<?xi32>) -> ()
  return
}

// CHECK: in place: linalg.transpose at transpose: refused: the input is not read element by element
func.func @transpose(%x: memref<4x4xi32>) -> memref<4x4xi32> {
  %a = memref.alloc() : memref<4x4xi32>
  %b = memref.alloc() : memref<4x4xi32>
  linalg.add ins(%x, %x : memref<4x4xi32>, memref<4x4xi32>) outs(%x : memref<4x4xi32>)
  linalg.add ins(%x, %x : memref<4x4xi32>, memref<4x4xi32>) outs(%a : memref<4x4xi32>)
  linalg.transpose ins(%a : memref<4x4xi32>) outs(%b : memref<4x4xi32>) permutation = [1, 0] loc("transpose")
  return %b : memref<4x4xi32>
}
