// MLIR lowers a transposed convolution only after decomposing it. With stride 2,
// each input scales the whole 2x2 filter, so the last output is 4 * 8.

// RUN: %returns 32 %s

!square = tensor<1x2x2x1xf32>
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %x = "tosa.const"() <{values = dense<[[[[1.0], [2.0]], [[3.0], [4.0]]]]> : !square}> : () -> !square
  %w = "tosa.const"() <{values = dense<[[[[5.0], [6.0]], [[7.0], [8.0]]]]> : !square}> : () -> !square
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (!square, !square, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  %last = tensor.extract %y[%c0, %c3, %c3, %c0] : tensor<1x4x4x1xf32>
  %result = arith.fptosi %last : f32 to i32
  return %result : i32
}
