// Stands for the reader's own network: small, so that the manual runs quickly.

func.func @forward(%x: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<0.25> : tensor<16x16xf32>
  %empty = tensor.empty() : tensor<16x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<16x16xf32>) -> tensor<16x16xf32>
  %hidden = linalg.matmul ins(%x, %weights : tensor<16x16xf32>, tensor<16x16xf32>)
                          outs(%zeros : tensor<16x16xf32>) -> tensor<16x16xf32>
  %y = linalg.matmul ins(%hidden, %hidden : tensor<16x16xf32>, tensor<16x16xf32>)
                     outs(%zeros : tensor<16x16xf32>) -> tensor<16x16xf32>
  return %y : tensor<16x16xf32>
}
