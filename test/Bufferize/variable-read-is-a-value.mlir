// What is read from a variable is a value, which a later write leaves alone. It
// returns 3 + 6.

// RUN: %returns 9 %s

tosa.variable @state = dense<3> : tensor<1xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %old = tosa.variable_read @state : tensor<1xi32>
  %doubled = tosa.add %old, %old : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  tosa.variable_write @state, %doubled : tensor<1xi32>
  %new = tosa.variable_read @state : tensor<1xi32>
  %sum = tosa.add %old, %new : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  %result = tensor.extract %sum[%c0] : tensor<1xi32>
  return %result : i32
}
