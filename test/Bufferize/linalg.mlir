// linalg, tensor and elementwise ops mix. [[1, 2], [3, 4]] squared is
// [[7, 10], [15, 22]]. Doubled and padded by one, its [2, 1] is 30.

// RUN: %returns 30 %s

// Bufferization alone frees nothing, and is right too.
// RUN: berth-opt --berth-bufferize %s -o %t
// RUN: not grep -e tensor -e memref.dealloc %t
// RUN: %stock 30 < %t

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %square = linalg.matmul ins(%x, %x : tensor<2x2xi32>, tensor<2x2xi32>)
                          outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %doubled = arith.addi %square, %square : tensor<2x2xi32>
  %padded = tensor.pad %doubled low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i32
  } : tensor<2x2xi32> to tensor<4x4xi32>
  %result = tensor.extract %padded[%c2, %c1] : tensor<4x4xi32>
  return %result : i32
}
