// The result is in one slot or the other, so it is copied out once: the arena
// and the result are the only allocations, however long the loop runs.

// RUN: %allocates 2 %s -O1
// RUN: berth run %s 2>&1 | grep "= 1024 1024 1024 1024"

func.func @main() -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %n = arith.constant 10 : index
  %first = tensor.splat %one : tensor<4xi32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> tensor<4xi32> {
    %empty = tensor.empty() : tensor<4xi32>
    %new = linalg.add ins(%old, %old : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %new : tensor<4xi32>
  }
  return %last : tensor<4xi32>
}
