// Stock MLIR gets this program right. It returns 6.
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[2, 3]> : tensor<2xi32>
  %y = tosa.add %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %r = tensor.extract %y[%c1] : tensor<2xi32>
  return %r : i32
}
