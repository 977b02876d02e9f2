// Each item is divided by a sum over the whole batch, so no item can be finished
// alone. %a is kept for all items, and the arena's size depends on how many.

// RUN: berth run %s --fake-weights --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes is None' < %t.json
// RUN: %npy write %t.npy '<f4' 3x64x4 $(seq 768)
// RUN: berth run %s -Oz --fake-weights --check --input %t.npy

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
  %total_empty = tensor.empty() : tensor<64x64xf32>
  %total_zeros = linalg.fill ins(%zero : f32)
    outs(%total_empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %total = linalg.reduce { arith.addf } ins(%a : tensor<?x64x64xf32>)
    outs(%total_zeros : tensor<64x64xf32>) dimensions = [0]
  %totals_empty = tensor.empty(%n) : tensor<?x64x64xf32>
  %totals = linalg.broadcast ins(%total : tensor<64x64xf32>)
    outs(%totals_empty : tensor<?x64x64xf32>) dimensions = [0]
  %share = arith.divf %a, %totals : tensor<?x64x64xf32>
  %y_empty = tensor.empty(%n) : tensor<?x64x4xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<?x64x4xf32>) -> tensor<?x64x4xf32>
  %y = linalg.conv_1d_nwc_wcf ins(%share, %v : tensor<?x64x64xf32>, tensor<1x64x4xf32>)
    outs(%y_zeros : tensor<?x64x4xf32>) -> tensor<?x64x4xf32>
  return %y : tensor<?x64x4xf32>
}
