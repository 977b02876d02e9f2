// A loop from 200 to 5 never runs, and gives what it is given.

// RUN: %stock_fails 3 %s
// RUN: berth run %s --check | grep -x 3
// RUN: berth-opt --berth-compile %s | %stock 3

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i5 = arith.constant 5 : i32
  %t = arith.constant dense<3> : tensor<2xi32>
  %first = arith.constant 200 : i8
  %end = arith.constant 5 : i8
  %u = scf.for unsigned %i = %first to %end step %end iter_args(%old = %t) -> tensor<2xi32> : i8 {
    %new = linalg.fill ins(%i5 : i32) outs(%old : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %new : tensor<2xi32>
  }
  %a = tensor.extract %u[%c1] : tensor<2xi32>
  return %a : i32
}
