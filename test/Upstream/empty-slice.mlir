// An empty operand of a concatenation lies past the end of the result. Nothing is
// copied there.

// RUN: %stock_fails 7 %s "error:"
// RUN: %returns 7 %s

func.func private @join(%a: tensor<2xi32>, %none: tensor<0xi32>) -> tensor<2xi32> {
  %all = tensor.concat dim(0) %a, %none : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  return %all : tensor<2xi32>
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<[5, 7]> : tensor<2xi32>
  %none = tensor.empty() : tensor<0xi32>
  %all = call @join(%a, %none) : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  %last = tensor.extract %all[%c1] : tensor<2xi32>
  return %last : i32
}
