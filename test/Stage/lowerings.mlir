// A staged network gives the same bits under each lowering and at each level.

// RUN: berth run %s -O0 --output %t.plain.npy
// RUN: for way in '--dma copy -O0' '--dma copy -Oz' '--dma calls' '--dma ops -O1' '--check --budget 8KiB'; do \
// RUN:   berth run %s --scratchpad 1KiB $way --output %t.npy && cmp %t.npy %t.plain.npy || exit 1; done
// RUN: berth-opt %s --berth-compile='scratchpad=1KiB dma=copy' | not grep dma_
// RUN: berth compile %s --scratchpad 1KiB | berth verify - 2>&1 | not grep unproven
// RUN: %stages %s main 1024 'hits == 1'

func.func @main(%x: tensor<1x20x20x3xf32>, %w: tensor<3x3x3x8xf32>) -> tensor<1x9x9x8xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<1x18x18x8xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<1x18x18x8xf32>) -> tensor<1x18x18x8xf32>
  %c = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x20x20x3xf32>, tensor<3x3x3x8xf32>)
      outs(%z : tensor<1x18x18x8xf32>) -> tensor<1x18x18x8xf32>
  %f = tensor.empty() : tensor<1x9x9x8xf32>
  %o = linalg.fill ins(%zero : f32) outs(%f : tensor<1x9x9x8xf32>) -> tensor<1x9x9x8xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %p = linalg.pooling_nhwc_max {strides = dense<2> : vector<2xi64>}
      ins(%c, %window : tensor<1x18x18x8xf32>, tensor<2x2xf32>)
      outs(%o : tensor<1x9x9x8xf32>) -> tensor<1x9x9x8xf32>
  return %p : tensor<1x9x9x8xf32>
}
