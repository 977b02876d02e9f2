// Loops stay loops. With 64 times the rows and the same budget there are about 64
// times the tiles, in less than twice the code.

// RUN: sed s/ROWS/64/g %s > %t.few.mlir
// RUN: sed s/ROWS/4096/g %s > %t.many.mlir
// RUN: berth run %t.few.mlir --budget 2KiB --check -o %t.few.out
// RUN: berth run %t.many.mlir --budget 2KiB --check -o %t.many.out
// RUN: FileCheck %s < %t.few.out
// RUN: test $(wc -l < %t.many.out) -lt $((2 * $(wc -l < %t.few.out)))
// CHECK: scf.for

func.func @f(%x: tensor<ROWSx8xf32>, %u: tensor<8x64xf32>, %v: tensor<64x1xf32>) -> tensor<ROWSx1xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<ROWSx64xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<ROWSx64xf32>) -> tensor<ROWSx64xf32>
  %a = linalg.matmul ins(%x, %u : tensor<ROWSx8xf32>, tensor<8x64xf32>)
    outs(%a_zeros : tensor<ROWSx64xf32>) -> tensor<ROWSx64xf32>
  %y_empty = tensor.empty() : tensor<ROWSx1xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<ROWSx1xf32>) -> tensor<ROWSx1xf32>
  %y = linalg.matmul ins(%a, %v : tensor<ROWSx64xf32>, tensor<64x1xf32>)
    outs(%y_zeros : tensor<ROWSx1xf32>) -> tensor<ROWSx1xf32>
  return %y : tensor<ROWSx1xf32>
}
