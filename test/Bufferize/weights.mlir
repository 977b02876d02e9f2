// Weights in resources pass through once, whether present or elided, and are
// never copied to a buffer.

// RUN: split-file %s %t
// RUN: berth compile -O1 %t/present.mlir -o %t/out --json - | %plan 'len(buffers) == 1'
// RUN: FileCheck %s --check-prefix=PRESENT --implicit-check-not=0x --implicit-check-not=memref.copy < %t/out
// RUN: berth compile -O1 %t/elided.mlir -o %t/out --json - | %plan 'len(buffers) == 1'
// RUN: FileCheck %s --check-prefix=ELIDED --implicit-check-not=0x --implicit-check-not=memref.copy < %t/out

// PRESENT: memref.global "private" constant {{.*}} = dense_resource<w>
// PRESENT: w: "0x040000000500000007000000"
// ELIDED:  memref.global "private" constant {{.*}} = dense_resource<w>

// The second weight is 7, and is squared; as text and as bytecode.
// RUN: %returns 49 %t/present.mlir
// RUN: mlir-opt %t/present.mlir --emit-bytecode -o %t/present.mlirbc
// RUN: %returns 49 %t/present.mlirbc

//--- present.mlir
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %w = arith.constant dense_resource<w> : tensor<2xi32>
  %square = arith.muli %w, %w : tensor<2xi32>
  %result = tensor.extract %square[%c1] : tensor<2xi32>
  return %result : i32
}
{-# dialect_resources: { builtin: { w: "0x040000000500000007000000" } } #-}

//--- elided.mlir
func.func @main() -> tensor<2xi32> {
  %w = arith.constant dense_resource<w> : tensor<2xi32>
  %square = arith.muli %w, %w : tensor<2xi32>
  return %square : tensor<2xi32>
}
