// No elements, in 3 rows.

// RUN: %stock_fails 3 %s
// RUN: berth run %s --check | grep -x 3
// RUN: berth-opt --berth-compile %s | %stock 3

func.func private @rows(%t: tensor<?x0xi32>) -> index {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %t, %c0 : tensor<?x0xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x0xi32> into tensor<?xi32>
  %back = tensor.expand_shape %flat [[0, 1]] output_shape [%rows, 0] : tensor<?xi32> into tensor<?x0xi32>
  %a = tensor.dim %flat, %c0 : tensor<?xi32>
  %b = tensor.dim %back, %c0 : tensor<?x0xi32>
  %sum = arith.addi %a, %b : index
  return %sum : index
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %empty = tensor.empty(%c3) : tensor<?x0xi32>
  %rows = call @rows(%empty) : (tensor<?x0xi32>) -> index
  %a = arith.index_cast %rows : index to i32
  return %a : i32
}
