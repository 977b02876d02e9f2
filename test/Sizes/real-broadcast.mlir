// The two batches are not the same value, so the run-time broadcast has to stay.

// RUN: %npy write %t.a.npy '<i4' 1 10
// RUN: %npy write %t.b.npy '<i4' 3 1 2 3
// RUN: berth run --check %s --input %t.a.npy --input %t.b.npy 2>&1 | grep "= 11 12 13"

func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %sum = tosa.add %a, %b : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %sum : tensor<?xi32>
}
