// A quantized type is its storage type wherever it stands: in signatures, in
// calls and loops, and in ops of other dialects.

// RUN: %returns 250 %s
// RUN: berth compile %s --entry swap --emit obj -o %t.o --header %t.h
// RUN: FileCheck %s < %t.h

// CHECK: const uint8_t *

!unsigned = !quant.uniform<u8:f32, 0.5:128>
!per_axis = !quant.uniform<i8:f32:0, {0.5, 0.25}>

func.func @swap(%x: tensor<2x!unsigned>) -> tensor<2x!unsigned> {
  %y = tosa.reverse %x {axis = 0 : i32} : (tensor<2x!unsigned>) -> tensor<2x!unsigned>
  return %y : tensor<2x!unsigned>
}

// After three swaps the first is 253, and 253 - 3 is 250.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = "tosa.const"() <{values = dense<[7, 253]> : tensor<2xui8>}> : () -> tensor<2x!unsigned>
  %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%next = %x) -> tensor<2x!unsigned> {
    %swapped = func.call @swap(%next) : (tensor<2x!unsigned>) -> tensor<2x!unsigned>
    scf.yield %swapped : tensor<2x!unsigned>
  }
  %first = tensor.extract %y[%c0] : tensor<2x!unsigned>
  %bits = quant.scast %first : !unsigned to i8
  %a = arith.extui %bits : i8 to i32

  %w = "tosa.const"() <{values = dense<[-3, 9]> : tensor<2xi8>}> : () -> tensor<2x!per_axis>
  %stored = builtin.unrealized_conversion_cast %w : tensor<2x!per_axis> to tensor<2xi8>
  %weight = tensor.extract %stored[%c0] : tensor<2xi8>
  %b = arith.extsi %weight : i8 to i32
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
