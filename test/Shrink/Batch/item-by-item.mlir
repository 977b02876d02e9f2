// A batch of dynamic size runs one item at a time, so the arena is static without a
// bound. It holds at most one item's hidden map, of 64 * 64 * 4 bytes.

// RUN: berth compile %s -o %t.mlir --json %t.json 2>&1 | FileCheck %s
// RUN: %plan 'arena_bytes is not None and arena_bytes <= 64 * 64 * 4' < %t.json
// RUN: %plan 'sum(b.bytes is None for b in buffers) == 1' < %t.json
// CHECK: batch run one item at a time

// RUN: %npy write %t.0.npy '<f4' 0x64x4
// RUN: %npy write %t.1.npy '<f4' 1x64x4 $(seq 256)
// RUN: %npy write %t.3.npy '<f4' 3x64x4 $(seq 768)
// RUN: berth run %s --fake-weights --check --input %t.0.npy
// RUN: berth run %s --fake-weights --check --input %t.1.npy
// RUN: berth run %s --fake-weights --check --input %t.3.npy

// An item is then tiled like any static program: here, in the room of 8 of its 64 rows.
// RUN: berth run %s --fake-weights --check --input %t.3.npy --budget 2KiB --json %t.json
// RUN: %plan 'arena_bytes <= 2048' < %t.json

func.func @f(%x: tensor<?x64x4xf32>) -> tensor<?x64x4xf32> {
  %u = arith.constant dense_resource<u> : tensor<1x4x64xf32>
  %v = arith.constant dense_resource<v> : tensor<1x64x4xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x64x4xf32>
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty(%n) : tensor<?x64x64xf32>
  %a_zeros = linalg.fill ins(%zero : f32)
    outs(%a_empty : tensor<?x64x64xf32>) -> tensor<?x64x64xf32>
  %a = linalg.conv_1d_nwc_wcf ins(%x, %u : tensor<?x64x4xf32>, tensor<1x4x64xf32>)
    outs(%a_zeros : tensor<?x64x64xf32>) -> tensor<?x64x64xf32>
  %b = math.absf %a : tensor<?x64x64xf32>
  %y_empty = tensor.empty(%n) : tensor<?x64x4xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<?x64x4xf32>) -> tensor<?x64x4xf32>
  %y = linalg.conv_1d_nwc_wcf ins(%b, %v : tensor<?x64x64xf32>, tensor<1x64x4xf32>)
    outs(%y_zeros : tensor<?x64x4xf32>) -> tensor<?x64x4xf32>
  return %y : tensor<?x64x4xf32>
}
