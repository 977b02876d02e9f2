// Tensors in and out: (x + x) squared, through one temporary.

func.func @forward(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %e0 = tensor.empty() : tensor<2x3xf32> loc("twice"("net.py":1:1))
  %twice = linalg.add ins(%x, %x : tensor<2x3xf32>, tensor<2x3xf32>)
                      outs(%e0 : tensor<2x3xf32>) -> tensor<2x3xf32>
  %e1 = tensor.empty() : tensor<2x3xf32> loc("square"("net.py":2:1))
  %square = linalg.mul ins(%twice, %twice : tensor<2x3xf32>, tensor<2x3xf32>)
                       outs(%e1 : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %square : tensor<2x3xf32>
}
