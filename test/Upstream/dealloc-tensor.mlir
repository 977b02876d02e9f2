// The sum is computed in the buffer of the tensor that is freed.

// Stock bufferization reads the sum after the free, which a run may not show.
// RUN: mlir-opt --convert-elementwise-to-linalg --one-shot-bufferize %s | FileCheck %s
// CHECK:      memref.dealloc %[[FREED:[a-z_0-9]+]]
// CHECK-NEXT: memref.load %[[FREED]][

// RUN: berth run %s --check | grep -x 14
// RUN: berth-opt --berth-compile %s | %stock 14

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %new = bufferization.alloc_tensor() : tensor<2xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%new : tensor<2xi32>) -> tensor<2xi32>
  %sum = arith.addi %t, %t : tensor<2xi32>
  bufferization.dealloc_tensor %t : tensor<2xi32>
  %a = tensor.extract %sum[%c1] : tensor<2xi32>
  return %a : i32
}
