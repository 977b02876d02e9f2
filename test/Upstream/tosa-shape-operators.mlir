// Stock MLIR has no lowering for the ops on shapes.

// RUN: split-file %s %t
// RUN: %stock_fails 4 %t/reshape.mlir
// RUN: berth run %t/reshape.mlir --check | grep -x -- 4
// RUN: not mlir-opt %t/verifier.mlir
// RUN: berth run %t/verifier.mlir --check | grep -x -- 9

//--- reshape.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %a = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %b = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %n = tosa.mul_shape %a, %b : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %y = tosa.reshape %x, %n : (tensor<2x3xi32>, !tosa.shape<1>) -> tensor<6xi32>
  %c3 = arith.constant 3 : index
  %e = tensor.extract %y[%c3] : tensor<6xi32>
  return %e : i32
}

//--- verifier.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<9> : tensor<1xi32>
  %zero = arith.constant dense<0> : tensor<1xi32>
  %a = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %n = tosa.add_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %y = tosa.pad %x, %n, %zero : (tensor<1xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<3xi32>
  %c2 = arith.constant 2 : index
  %e = tensor.extract %y[%c2] : tensor<3xi32>
  return %e : i32
}
