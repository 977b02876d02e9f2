// Without --input, the arguments are the same on each run, differ from each
// other, and vary within themselves.

// RUN: berth run %s --output %t.a.npy --output %t.b.npy
// RUN: berth run %s -O0 --output %t.again.npy --output /dev/null
// RUN: cmp %t.a.npy %t.again.npy
// RUN: not cmp %t.a.npy %t.b.npy

// Eight different values, the dtype and the shape.
// RUN: %npy show %t.a.npy | tr ' ' '\n' | sort -u | count 10

func.func @main(%a: tensor<8xf32>, %b: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}
