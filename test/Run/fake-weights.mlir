// Elided weights are an error until --fake-weights gives them values, which are
// the same on each run and differ between weights. Present ones keep theirs.

// RUN: %exits 1 berth run %s 2>&1 | FileCheck %s --check-prefix=ELIDED

// RUN: berth run %s --fake-weights --check --output=%t.{a,b,present}.npy
// RUN: berth run %s --fake-weights --output=%t.again.npy --output=/dev/null --output=/dev/null
// RUN: cmp %t.a.npy %t.again.npy
// RUN: not cmp %t.a.npy %t.b.npy
// RUN: %npy show %t.present.npy | FileCheck %s --match-full-lines
// CHECK: <i4 (2,) 5 7

func.func @main() -> (tensor<4xf32>, tensor<4xf32>, tensor<2xi32>) {
  // ELIDED: fake-weights.mlir:[[@LINE+1]]:8: error: this weight is elided; {{.*}} pass --fake-weights
  %a = arith.constant dense_resource<a> : tensor<4xf32>
  %b = arith.constant dense_resource<b> : tensor<4xf32>
  %present = arith.constant dense_resource<present> : tensor<2xi32>
  return %a, %b, %present : tensor<4xf32>, tensor<4xf32>, tensor<2xi32>
}
{-# dialect_resources: { builtin: { present: "0x040000000500000007000000" } } #-}
