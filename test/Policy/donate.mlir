// A donated cache is updated in place and returned as it is. One that is not
// donated is left alone.

// RUN: %npy write %t.npy '<i4' 3 1 2 3
// RUN: berth run --check --donate 0 %s --input %t.npy --input %t.npy 2>&1 | \
// RUN:   FileCheck %s -DCOUNT='1 allocation'
// RUN: berth run --check --donate all %s --input %t.npy --input %t.npy 2>&1 | \
// RUN:   FileCheck %s -DCOUNT='0 allocations'
// RUN: berth compile --donate 0 %s -o /dev/null --json - | %plan 'result_bytes == 12'
// RUN: berth compile --donate 0,1 %s -o %t --json - | %plan 'result_bytes == 0'
// RUN: not grep memref.copy %t

// CHECK: {{^}}planned {{.*}} in [[COUNT]]
// CHECK: result 0: {{.*}} = 1 9 3
// CHECK: result 1: {{.*}} = 9 2 3

func.func @main(%keys: tensor<3xi32>, %values: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %a = tensor.insert %nine into %keys[%c1] : tensor<3xi32>
  %b = tensor.insert %nine into %values[%c0] : tensor<3xi32>
  return %a, %b : tensor<3xi32>, tensor<3xi32>
}
