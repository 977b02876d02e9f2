// What is padded or concatenated is made in its final place, and not copied there.

// RUN: split-file %s %t

//--- pad.mlir
// The padded matrix is read twice, so it is stored whole, in 4096 bytes. Beside it
// there is only a vector of 128.
// RUN: berth run %t/pad.mlir --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes <= 4096 + 128' < %t/json
// RUN: FileCheck %t/pad.mlir --implicit-check-not=memref.copy --implicit-check-not=linalg.copy < %t/out
// CHECK: linalg.matmul
func.func @f(%x: tensor<29x8xf32>, %w: tensor<8x30xf32>, %v: tensor<32xf32>) -> tensor<32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<29x30xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<29x30xf32>) -> tensor<29x30xf32>
  %a = linalg.matmul ins(%x, %w : tensor<29x8xf32>, tensor<8x30xf32>)
    outs(%a_zeros : tensor<29x30xf32>) -> tensor<29x30xf32>
  %border = arith.constant 0.5 : f32
  %padded = tensor.pad %a low[1, 2] high[2, 0] {
  ^bb0(%i0: index, %i1: index):
    tensor.yield %border : f32
  } : tensor<29x30xf32> to tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<32xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<32xf32>) -> tensor<32xf32>
  %b = linalg.matvec ins(%padded, %v : tensor<32x32xf32>, tensor<32xf32>)
    outs(%b_zeros : tensor<32xf32>) -> tensor<32xf32>
  %y_empty = tensor.empty() : tensor<32xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<32xf32>) -> tensor<32xf32>
  %y = linalg.matvec ins(%padded, %b : tensor<32x32xf32>, tensor<32xf32>)
    outs(%y_zeros : tensor<32xf32>) -> tensor<32xf32>
  return %y : tensor<32xf32>
}

//--- concat.mlir
// Both parts are written into columns of the result, which is the only buffer.
// RUN: berth run %t/concat.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/concat.mlir --implicit-check-not=memref.copy --implicit-check-not=linalg.copy < %t/out
// CHECK-COUNT-2: linalg.matmul
func.func @f(%x: tensor<16x8xf32>, %u: tensor<8x20xf32>, %v: tensor<8x12xf32>) -> tensor<16x32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<16x20xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<16x20xf32>) -> tensor<16x20xf32>
  %a = linalg.matmul ins(%x, %u : tensor<16x8xf32>, tensor<8x20xf32>)
    outs(%a_zeros : tensor<16x20xf32>) -> tensor<16x20xf32>
  %b_empty = tensor.empty() : tensor<16x12xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<16x12xf32>) -> tensor<16x12xf32>
  %b = linalg.matmul ins(%x, %v : tensor<16x8xf32>, tensor<8x12xf32>)
    outs(%b_zeros : tensor<16x12xf32>) -> tensor<16x12xf32>
  %y = tensor.concat dim(1) %a, %b : (tensor<16x20xf32>, tensor<16x12xf32>) -> tensor<16x32xf32>
  return %y : tensor<16x32xf32>
}

//--- grow.mlir
// As in a dense block, each part is computed from all those before it.
// RUN: berth run %t/grow.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
func.func @f(%x: tensor<16x8xf32>, %u: tensor<8x8xf32>, %v: tensor<16x8xf32>) -> tensor<16x24xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<16x8xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<16x8xf32>) -> tensor<16x8xf32>
  %a = linalg.matmul ins(%x, %u : tensor<16x8xf32>, tensor<8x8xf32>)
    outs(%a_zeros : tensor<16x8xf32>) -> tensor<16x8xf32>
  %b_empty = tensor.empty() : tensor<16x8xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<16x8xf32>) -> tensor<16x8xf32>
  %b = linalg.matmul ins(%a, %u : tensor<16x8xf32>, tensor<8x8xf32>)
    outs(%b_zeros : tensor<16x8xf32>) -> tensor<16x8xf32>
  %ab = tensor.concat dim(1) %a, %b : (tensor<16x8xf32>, tensor<16x8xf32>) -> tensor<16x16xf32>
  %c_empty = tensor.empty() : tensor<16x8xf32>
  %c_zeros = linalg.fill ins(%zero : f32) outs(%c_empty : tensor<16x8xf32>) -> tensor<16x8xf32>
  %c = linalg.matmul ins(%ab, %v : tensor<16x16xf32>, tensor<16x8xf32>)
    outs(%c_zeros : tensor<16x8xf32>) -> tensor<16x8xf32>
  %y = tensor.concat dim(1) %ab, %c : (tensor<16x16xf32>, tensor<16x8xf32>) -> tensor<16x24xf32>
  return %y : tensor<16x24xf32>
}
