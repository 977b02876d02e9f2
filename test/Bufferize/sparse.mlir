// Bufferization would take a sparse tensor for a dense one.

// RUN: %exits 1 berth compile %s 2>&1 | FileCheck %s
// CHECK: error: 'arith.addf' works on a sparse tensor; run 'sparsification-and-bufferization' first

#S = #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>
func.func @main(%x: tensor<4xf32, #S>) -> tensor<4xf32, #S> {
  %y = arith.addf %x, %x : tensor<4xf32, #S>
  return %y : tensor<4xf32, #S>
}
