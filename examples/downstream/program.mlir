// Four vectors of 400 bytes in a chain. Only neighbours are live together, so
// two places serve them all.

func.func @main() -> i32 {
  %empty = tensor.empty() : tensor<100xi32>
  %ramp = linalg.map outs(%empty : tensor<100xi32>) (%unused: i32) {
    %i = linalg.index 0 : index
    %value = arith.index_cast %i : index to i32
    linalg.yield %value : i32
  }
  // 99, 98, ... 0
  %down = "acme.reverse"(%ramp, %empty) : (tensor<100xi32>, tensor<100xi32>) -> tensor<100xi32>
  %c59 = arith.constant 59 : index
  %a = tensor.extract %down[%c59] : tensor<100xi32>
  %squares = linalg.mul ins(%down, %down : tensor<100xi32>, tensor<100xi32>)
                        outs(%empty : tensor<100xi32>) -> tensor<100xi32>
  // 0, 1, 4, ... 9801
  %up = "acme.reverse"(%squares, %empty) : (tensor<100xi32>, tensor<100xi32>) -> tensor<100xi32>

  // 99 - 59 + 90 * 90 = 8140
  %c90 = arith.constant 90 : index
  %b = tensor.extract %up[%c90] : tensor<100xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
