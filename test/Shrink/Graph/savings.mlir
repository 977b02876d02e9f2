// The summary and the JSON say what each rewrite saved. As written, the peak holds
// the transposed weight (32 * 128 * 4 bytes, 16 KiB) and the result (2 KiB).

// RUN: berth run %s --check
// RUN: berth compile %s -o %t.mlir --json %t.json 2>&1 | FileCheck %s
// RUN: %plan 'vars(saved_bytes) == {"copies": 16 * 1024}' 'added_work == 0' < %t.json
// CHECK:      before 18.00 KiB in 2 allocations
// CHECK-NEXT: saved 16.00 KiB from a max load of 18.00 KiB
// CHECK-NEXT: 16.00 KiB copies
// The product reads the weight through a strided view, which defeats vectorization.
// CHECK-NEXT: work +0.0%{{.*}}estimate {{[2-9]\.[0-9]+}} times the time

// -O1 rewrites nothing, and claims nothing.
// RUN: berth compile -O1 %s -o %t.mlir --json %t.json 2>&1 | FileCheck %s --check-prefix=O1 --implicit-check-not=saved
// RUN: %plan 'vars(saved_bytes) == {}' 'added_work == 0' 'arena_bytes == 16 * 1024' < %t.json
// O1: arena 16.00 KiB

func.func @f(%x: tensor<4x32xf32>, %w: tensor<128x32xf32>) -> tensor<4x128xf32> {
  %t_empty = tensor.empty() : tensor<32x128xf32>
  %t = linalg.transpose ins(%w : tensor<128x32xf32>)
    outs(%t_empty : tensor<32x128xf32>) permutation = [1, 0]
  %zero = arith.constant 0.0 : f32
  %y_empty = tensor.empty() : tensor<4x128xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<4x128xf32>) -> tensor<4x128xf32>
  %y = linalg.matmul ins(%x, %t : tensor<4x32xf32>, tensor<32x128xf32>)
    outs(%y_zeros : tensor<4x128xf32>) -> tensor<4x128xf32>
  return %y : tensor<4x128xf32>
}
