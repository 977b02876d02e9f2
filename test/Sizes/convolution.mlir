// An output size is an unsigned quotient of a difference, and is bounded all the
// same: 16 * 16 * 4 elements for the result.

// RUN: %allocates 2 %s --bound 0:1=32,0:2=32
// RUN: berth compile -O1 %s --bound 0:1=32,0:2=32 -o /dev/null --json - | \
// RUN:   %plan 'proven and result_bytes == 4096'
// RUN: berth compile -O1 %s --bound 0:1=32,0:2=32 --results arg -o /dev/null --json - | \
// RUN:   %plan 'result_bytes == 4096'

func.func @main(%x: tensor<1x?x?x3xf32>) -> tensor<1x?x?x4xf32> {
  %w = "tosa.const"() {values = dense<0.5> : tensor<4x3x3x3xf32>} : () -> tensor<4x3x3x3xf32>
  %w2 = "tosa.const"() {values = dense<0.25> : tensor<4x1x1x4xf32>} : () -> tensor<4x1x1x4xf32>
  %b = "tosa.const"() {values = dense<0.5> : tensor<4xf32>} : () -> tensor<4xf32>
  %z = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %c = tosa.conv2d %x, %w, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x?x?x3xf32>, tensor<4x3x3x3xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x?x4xf32>
  %d = tosa.conv2d %c, %w2, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0,0,0,0>, stride = array<i64: 1, 1>} : (tensor<1x?x?x4xf32>, tensor<4x1x1x4xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x?x4xf32>
  return %d : tensor<1x?x?x4xf32>
}
