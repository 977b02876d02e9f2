// The square of an unranked tensor keeps its shape.

// RUN: %stock_fails 9 %s "error:"
// RUN: berth run %s --check | grep -x 9
// RUN: berth-opt --berth-compile %s | %stock 9

func.func private @square(%u: tensor<*xi32>) -> tensor<*xi32> {
  %v = arith.muli %u, %u : tensor<*xi32>
  return %v : tensor<*xi32>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %u = tensor.cast %x : tensor<2x2xi32> to tensor<*xi32>
  %v = call @square(%u) : (tensor<*xi32>) -> tensor<*xi32>
  %y = tensor.cast %v : tensor<*xi32> to tensor<?x?xi32>
  %a = tensor.extract %y[%c1, %c0] : tensor<?x?xi32>
  return %a : i32
}
