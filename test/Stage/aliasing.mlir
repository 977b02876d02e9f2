// Arguments that may overlap are compared as the nest starts.

// RUN: berth compile %s --scratchpad 512 -o %t 2>&1 | FileCheck %s
// RUN: %stages %s apart 512 'scratchpad_hit_share.shift == 1'
// RUN: %stages %s same 512 'scratchpad_hit_share.shift == 0'
// RUN: %stages %s shifted 512 'scratchpad_hit_share.shift == 0'
// RUN: %stages %s repeated 512 'scratchpad_hit_share.shift == 0'

!view = memref<200xi32, strided<[?], offset: ?>>

func.func private @shift(%from: !view, %to: !view) {
  // CHECK: :[[@LINE+1]]:3: remark: this 'affine.for' stays in slow memory whenever its arrays overlap
  affine.for %i = 1 to 200 {
    %x = affine.load %from[%i - 1] : !view
    %y = affine.load %to[%i] : !view
    %z = arith.addi %x, %y : i32
    affine.store %z, %to[%i] : !view
  }
  return
}

func.func private @at(%a: memref<400xi32>, %first: index, %step: index) -> !view {
  %view = memref.reinterpret_cast %a to offset: [%first], sizes: [200], strides: [%step]
      : memref<400xi32> to !view
  return %view : !view
}

func.func private @run(%a: memref<400xi32>, %first: index, %step: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = call @at(%a, %c0, %c1) : (memref<400xi32>, index, index) -> !view
  %to = call @at(%a, %first, %step) : (memref<400xi32>, index, index) -> !view
  call @shift(%from, %to) : (!view, !view) -> ()
  return
}

// They touch, and the second runs backward.
func.func @apart(%a: memref<400xi32>) {
  %first = arith.constant 399 : index
  %step = arith.constant -1 : index
  call @run(%a, %first, %step) : (memref<400xi32>, index, index) -> ()
  return
}

func.func @same(%a: memref<400xi32>) {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  call @run(%a, %first, %step) : (memref<400xi32>, index, index) -> ()
  return
}

// They have one element in common.
func.func @shifted(%a: memref<400xi32>) {
  %first = arith.constant 199 : index
  %step = arith.constant 1 : index
  call @run(%a, %first, %step) : (memref<400xi32>, index, index) -> ()
  return
}

// All subscripts of the second name one element.
func.func @repeated(%a: memref<400xi32>) {
  %first = arith.constant 300 : index
  %step = arith.constant 0 : index
  call @run(%a, %first, %step) : (memref<400xi32>, index, index) -> ()
  return
}

// C may call this one with any arguments, though it is private.
func.func private @for_c(%from: memref<400xi32>, %to: memref<400xi32>) attributes {llvm.emit_c_interface} {
  // CHECK: :[[@LINE+1]]:3: remark: this 'linalg.copy' stays in slow memory whenever its arrays overlap
  linalg.copy ins(%from : memref<400xi32>) outs(%to : memref<400xi32>)
  return
}

// Where each call passes distinct buffers, nothing is compared.
// CHECK-NOT: remark
func.func private @known(%from: memref<400xi32>, %to: memref<400xi32>) {
  linalg.copy ins(%from : memref<400xi32>) outs(%to : memref<400xi32>)
  return
}

func.func @fresh(%a: memref<400xi32>) -> memref<400xi32> {
  %b = memref.alloc() : memref<400xi32>
  call @known(%a, %b) : (memref<400xi32>, memref<400xi32>) -> ()
  return %b : memref<400xi32>
}
