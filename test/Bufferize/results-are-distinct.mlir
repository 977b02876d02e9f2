// Each result of a public function is an allocation of its own, for the caller
// to free: even an argument, a constant, or one tensor returned twice.

// RUN: %npy write %t.npy '<i4' 2 1 2
// RUN: berth run %s --check --input %t.npy 2>&1 | FileCheck %s
// RUN: berth compile %s -o /dev/null --json - | %plan 'result_bytes == 4 * 8'

// CHECK: {{^}}planned {{.*}} in 4 allocations
// CHECK: result 0: int32[2] = 1 2
// CHECK: result 1: int32[2] = 8 9
// CHECK: result 2: int32[2] = 2 4
// CHECK: result 3: int32[2] = 2 4

!pair = tensor<2xi32>
func.func @main(%x: !pair) -> (!pair, !pair, !pair, !pair) {
  %constant = arith.constant dense<[8, 9]> : !pair
  %doubled = arith.addi %x, %x : !pair
  return %x, %constant, %doubled, %doubled : !pair, !pair, !pair, !pair
}
