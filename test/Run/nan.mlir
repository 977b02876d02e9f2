// NaN agrees with NaN, but a result of nothing else is weak evidence.

// RUN: berth run --check %s --entry all 2>&1 | FileCheck %s
// RUN: berth run --check %s --entry some 2>&1 | FileCheck %s --check-prefix=SOME --implicit-check-not=warning

// CHECK: warning: a result is NaN throughout
// CHECK: check passed
// SOME:  check passed

func.func @all() -> tensor<2xf32> {
  %nan = arith.constant dense<0x7FC00000> : tensor<2xf32>
  return %nan : tensor<2xf32>
}

func.func @some() -> tensor<2xf32> {
  %mixed = arith.constant dense<[0x7FC00000, 1.0]> : tensor<2xf32>
  return %mixed : tensor<2xf32>
}
