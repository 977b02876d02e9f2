// A slice that is computed in place is not copied onto itself. The front half
// stays 1 and the back half becomes 20.

// RUN: %returns 21 %s
// RUN: berth-opt --berth-bufferize %s | FileCheck %s --implicit-check-not=memref.copy
// CHECK: memref.subview

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %one = arith.constant 1 : i32
  %twenty = arith.constant 20 : i32
  %empty = tensor.empty() : tensor<8xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<8xi32>) -> tensor<8xi32>
  %back = tensor.extract_slice %ones[4][4][1] : tensor<8xi32> to tensor<4xi32>
  %filled = linalg.fill ins(%twenty : i32) outs(%back : tensor<4xi32>) -> tensor<4xi32>
  %whole = tensor.insert_slice %filled into %ones[4][4][1] : tensor<4xi32> into tensor<8xi32>
  %x = tensor.extract %whole[%c0] : tensor<8xi32>
  %y = tensor.extract %whole[%c7] : tensor<8xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
