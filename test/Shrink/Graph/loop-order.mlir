// Loop order follows the target, and needs iterations that are independent.

// RUN: berth-opt %s --split-input-file --berth-order-loops | FileCheck %s

// CHECK-LABEL: @apart
// CHECK: iterator_types = ["parallel", "reduction", "parallel"]
func.func @apart(%a: memref<16x16xf32>, %b: memref<16x16xf32>, %c: memref<16x16xf32> {llvm.noalias}) {
  linalg.matmul ins(%a, %b : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32>)
  return
}

// The rows of this output overlap, so the order of their sums matters.
// CHECK-LABEL: @overlapping_rows
// CHECK: linalg.matmul
func.func @overlapping_rows(%a: memref<16x16xf32>, %b: memref<16x16xf32>,
                            %c: memref<16x16xf32, strided<[8, 1]>> {llvm.noalias}) {
  linalg.matmul ins(%a, %b : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32, strided<[8, 1]>>)
  return
}

// -----

// Without vectors, it is faster to keep each sum in a register.
// CHECK-LABEL: @scalar
// CHECK: linalg.matmul
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"berth" =
    #dlti.target_device_spec<"vector_bytes" = 0, "issue_width" = 1, "float_latency" = 1>>} {
  func.func @scalar(%a: memref<16x16xf32>, %b: memref<16x16xf32>, %c: memref<16x16xf32> {llvm.noalias}) {
    linalg.matmul ins(%a, %b : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32>)
    return
  }
}
