// The sum is computed in the buffer of the tensor that is freed.

// RUN: %stock_fails 14 %s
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
