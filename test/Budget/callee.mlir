// The budget counts what the entry function calls, and that is tiled too. The
// callee's hidden matrix takes 64 KiB. Its caller holds 2 KiB between the calls.

// RUN: berth run %s --budget 8KiB --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes <= 8 * 1024' < %t.json
// RUN: FileCheck %s < %t.mlir
// CHECK-LABEL: func private @layer
// CHECK: scf.for
// CHECK-LABEL: func @f

// RUN: %exits 3 berth compile %s -O1 --budget 8KiB -o %t.mlir 2>&1 | FileCheck %s --check-prefix=O1
// O1: error: 'f' does not fit in 8,192 bytes
// O1: note: {{.*}}memref<128x128xf32>{{.*}}, 65,536 bytes

func.func private @layer(%x: tensor<128x4xf32>, %u: tensor<4x128xf32>, %v: tensor<128x4xf32>)
    -> tensor<128x4xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<128x128xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<128x128xf32>) -> tensor<128x128xf32>
  %a = linalg.matmul ins(%x, %u : tensor<128x4xf32>, tensor<4x128xf32>)
    outs(%a_zeros : tensor<128x128xf32>) -> tensor<128x128xf32>
  %y_empty = tensor.empty() : tensor<128x4xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<128x4xf32>) -> tensor<128x4xf32>
  %y = linalg.matmul ins(%a, %v : tensor<128x128xf32>, tensor<128x4xf32>)
    outs(%y_zeros : tensor<128x4xf32>) -> tensor<128x4xf32>
  return %y : tensor<128x4xf32>
}

func.func @f(%x: tensor<128x4xf32>, %u: tensor<4x128xf32>, %v: tensor<128x4xf32>) -> tensor<128x4xf32> {
  %a = call @layer(%x, %u, %v) : (tensor<128x4xf32>, tensor<4x128xf32>, tensor<128x4xf32>) -> tensor<128x4xf32>
  %y = call @layer(%a, %u, %v) : (tensor<128x4xf32>, tensor<4x128xf32>, tensor<128x4xf32>) -> tensor<128x4xf32>
  return %y : tensor<128x4xf32>
}
