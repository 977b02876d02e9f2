// Stock bufferization gives both results one buffer, so the write to the first
// shows in the second and it returns 50 + 50. They are values: 50 + 1.

// RUN: %stock_fails 51 %s
// RUN: %returns 51 %s

func.func private @twice(%value: i32) -> (tensor<4xi32>, tensor<4xi32>) {
  %empty = tensor.empty() : tensor<4xi32>
  %filled = linalg.fill ins(%value : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  return %filled, %filled : tensor<4xi32>, tensor<4xi32>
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
  return %sum : i32
}
