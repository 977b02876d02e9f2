// Ops that stock MLIR cannot bufferize or lower whole are taken apart.

// RUN: split-file %s %t
// RUN: %returns 25 %t/softmax.mlir
// RUN: %returns 50 %t/softmax-in-place.mlir
// RUN: %returns 127 %t/bitcast.mlir
// RUN: %returns 43 %t/pack.mlir

//--- softmax.mlir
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

//--- softmax-in-place.mlir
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

//--- bitcast.mlir
// The biased exponent of 1.
func.func private @bits(%x: tensor<2xf32>) -> tensor<?xi32> {
  %bits = tensor.bitcast %x : tensor<2xf32> to tensor<?xi32>
  return %bits : tensor<?xi32>
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %mantissa = arith.constant 23 : i32
  %x = arith.constant dense<[4.0, 1.0]> : tensor<2xf32>
  %bits = call @bits(%x) : (tensor<2xf32>) -> tensor<?xi32>
  %one = tensor.extract %bits[%c1] : tensor<?xi32>
  %exponent = arith.shrui %one, %mantissa : i32
  return %exponent : i32
}

//--- pack.mlir
// The second tile starts with 40, and unpacking puts 3 back at index 1.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[2, 3, 40, 50]> : tensor<4xi32>
  %e0 = tensor.empty() : tensor<2x2xi32>
  %tiles = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %e0 : tensor<4xi32> -> tensor<2x2xi32>
  %e1 = tensor.empty() : tensor<4xi32>
  %flat = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %e1 : tensor<2x2xi32> -> tensor<4xi32>
  %a = tensor.extract %tiles[%c1, %c0] : tensor<2x2xi32>
  %b = tensor.extract %flat[%c1] : tensor<4xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
