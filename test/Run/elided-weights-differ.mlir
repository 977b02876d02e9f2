// MLIR prints this one name for every weight that it leaves out. They must not
// all get the same values, or a check could not see two of them swapped.

// RUN: berth run --fake-weights %s 2>&1 | FileCheck %s
// CHECK: result 0: {{.*}} = {{-?[0-9.]*[1-9]}}

func.func @main() -> tensor<4xf32> {
  %a = arith.constant dense_resource<__elided__> : tensor<4xf32>
  %b = arith.constant dense_resource<__elided__> : tensor<4xf32>
  %d = arith.subf %a, %b : tensor<4xf32>
  return %d : tensor<4xf32>
}
