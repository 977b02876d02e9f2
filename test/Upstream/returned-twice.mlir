// Stock bufferization gives both results one buffer, so the write to the first
// shows in the second. They are values: 50 + 1, from a new tensor and again from
// an argument that is copied for the call.

// RUN: %stock_fails 102 %s
// RUN: %returns 102 %s

func.func private @twice(%value: i32) -> (tensor<4xi32>, tensor<4xi32>) {
  %empty = tensor.empty() : tensor<4xi32>
  %filled = linalg.fill ins(%value : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  return %filled, %filled : tensor<4xi32>, tensor<4xi32>
}

func.func private @both(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  return %t, %t : tensor<4xi32>, tensor<4xi32>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %fifty = arith.constant 50 : i32
  %a, %b = call @twice(%one) : (i32) -> (tensor<4xi32>, tensor<4xi32>)
  %changed = tensor.insert %fifty into %a[%c0] : tensor<4xi32>
  %x = tensor.extract %changed[%c0] : tensor<4xi32>
  %y = tensor.extract %b[%c0] : tensor<4xi32>
  %sum = arith.addi %x, %y : i32

  %ones = arith.constant dense<1> : tensor<4xi32>
  %c, %d = call @both(%ones) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %other = tensor.insert %fifty into %c[%c0] : tensor<4xi32>
  %more = arith.addi %other, %d : tensor<4xi32>
  %z = tensor.extract %more[%c0] : tensor<4xi32>
  %total = arith.addi %sum, %z : i32
  return %total : i32
}
