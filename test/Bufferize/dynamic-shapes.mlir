// A dynamic dimension passes through, and what it sizes is freed. The result is
// the input, and then its squares.

// RUN: %npy write %t.npy '<i4' 3 2 3 4
// RUN: berth run %s --check --input %t.npy 2>&1 | FileCheck %s
// RUN: berth compile %s -o /dev/null --json - | %plan 'result_bytes is None'

// CHECK: check passed
// CHECK: result 0: int32[6] = 2 3 4 4 9 16

func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %squares = arith.muli %x, %x : tensor<?xi32>
  %both = tensor.concat dim(0) %x, %squares : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %both : tensor<?xi32>
}
