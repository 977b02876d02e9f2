// Stock MLIR cannot bufferize these variables.

// RUN: split-file %s %t
// RUN: %stock_fails 4 %t/uninitialized.mlir "must have a value"
// RUN: berth run %t/uninitialized.mlir --check | grep -x -- 4
// RUN: %stock_fails 4 %t/dynamic.mlir
// RUN: berth run %t/dynamic.mlir --check | grep -x -- 4

//--- uninitialized.mlir
tosa.variable @v : tensor<2xi32>
func.func @main() -> i32 {
  %x = arith.constant dense<[3, 4]> : tensor<2xi32>
  tosa.variable_write @v, %x : tensor<2xi32>
  %y = tosa.variable_read @v : tensor<2xi32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c1] : tensor<2xi32>
  return %e : i32
}

//--- dynamic.mlir
tosa.variable @v = dense<[3, 4]> : tensor<2xi32>
func.func @main() -> i32 {
  %y = tosa.variable_read @v : tensor<?xi32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c1] : tensor<?xi32>
  return %e : i32
}
