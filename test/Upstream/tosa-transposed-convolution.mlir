// Stock MLIR decomposes a transposed convolution into invalid IR if its weights
// have another type than its input. The third output is 5 * 3.

// RUN: not mlir-opt %s --tosa-optional-decompositions 2>&1 | grep "'tosa.pad' op expect"
// RUN: %returns 15 %s

func.func @main() -> i32 {
  %x = arith.constant dense<[[[[2], [5]]]]> : tensor<1x1x2x1xi8>
  %w = arith.constant dense<3> : tensor<1x1x1x1xi4>
  %bias = arith.constant dense<0> : tensor<1xi32>
  %zero = arith.constant dense<0> : tensor<1xi8>
  %w_zero = arith.constant dense<0> : tensor<1xi4>
  %y = tosa.transpose_conv2d %x, %w, %bias, %zero, %w_zero
      {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x1x2x1xi8>, tensor<1x1x1x1xi4>, tensor<1xi32>, tensor<1xi8>, tensor<1xi4>) -> tensor<1x1x3x1xi32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %e = tensor.extract %y[%c0, %c0, %c2, %c0] : tensor<1x1x3x1xi32>
  return %e : i32
}
