// A softmax on tensors, and one in place on a strided memref.

// RUN: split-file %s %t
// RUN: %stock_fails 25 %t/tensor.mlir "linalg.softmax"
// RUN: %returns 25 %t/tensor.mlir
// RUN: %returns 50 %t/in-place.mlir

//--- tensor.mlir
// Each of four equal logits gets 25%.
func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %hundred = arith.constant 100.0 : f32
  %logits = arith.constant dense<7.0> : tensor<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %shares = linalg.softmax dimension(0) ins(%logits : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %share = tensor.extract %shares[%c3] : tensor<4xf32>
  %percent = arith.mulf %share, %hundred : f32
  %result = arith.fptosi %percent : f32 to i32
  return %result : i32
}

//--- in-place.mlir
// A column of two equal logits gets 50% each.
!column = memref<?xf32, strided<[3], offset: 1>>
func.func private @normalize(%column: !column) {
  linalg.softmax dimension(0) ins(%column : !column) outs(%column : !column)
  return
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %hundred = arith.constant 100.0 : f32
  %m = memref.alloc() : memref<2x3xf32>
  linalg.fill ins(%hundred : f32) outs(%m : memref<2x3xf32>)
  %column = memref.subview %m[0, 1] [%c2, 1] [1, 1] : memref<2x3xf32> to !column
  call @normalize(%column) : (!column) -> ()
  %share = memref.load %m[%c1, %c1] : memref<2x3xf32>
  %beside = memref.load %m[%c1, %c2] : memref<2x3xf32>
  %percent = arith.mulf %share, %beside : f32
  %result = arith.fptosi %percent : f32 to i32
  return %result : i32
}
