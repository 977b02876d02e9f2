// A quantized layer sums in i32 and rescales to i8. The result takes 128 * 64 bytes
// and the sums four times that, but they exist only a tile at a time, at no cost.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 128 * 64' 'added_work == 0' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK: scf.for
// CHECK: linalg.matmul

func.func @f(%x: tensor<128x32xi8>, %w: tensor<32x64xi8>) -> tensor<128x64xi8> {
  %zero_i32 = arith.constant 0 : i32
  %sums_empty = tensor.empty() : tensor<128x64xi32>
  %sums_zeros = linalg.fill ins(%zero_i32 : i32)
    outs(%sums_empty : tensor<128x64xi32>) -> tensor<128x64xi32>
  %sums = linalg.matmul ins(%x, %w : tensor<128x32xi8>, tensor<32x64xi8>)
    outs(%sums_zeros : tensor<128x64xi32>) -> tensor<128x64xi32>
  %y_empty = tensor.empty() : tensor<128x64xi8>
  %y = linalg.map ins(%sums : tensor<128x64xi32>) outs(%y_empty : tensor<128x64xi8>)
    (%sum: i32, %unused: i8) {
      %three = arith.constant 3 : i32
      %scaled = arith.shrsi %sum, %three : i32
      %narrow = arith.trunci %scaled : i32 to i8
      linalg.yield %narrow : i8
    }
  return %y : tensor<128x64xi8>
}
