// Fibonacci on tensors: two values are carried and a third is made, so there
// are three slots and no copy. 1, 1, 2, 3, 5, 8, 13.

// RUN: %returns 13 %s
// RUN: %allocates 1 %s
// RUN: berth compile -O1 --align 4 %s -o %t --json - | %plan 'arena_bytes == 3 * 400'
// RUN: not grep memref.copy %t

func.func private @run(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %e = tensor.empty() : tensor<100xi32>
  %f = tensor.empty() : tensor<100xi32>
  %a = linalg.fill ins(%one : i32) outs(%e : tensor<100xi32>) -> tensor<100xi32>
  %b = linalg.fill ins(%one : i32) outs(%f : tensor<100xi32>) -> tensor<100xi32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (tensor<100xi32>, tensor<100xi32>) {
    %g = tensor.empty() : tensor<100xi32>
    %sum = linalg.add ins(%p, %q : tensor<100xi32>, tensor<100xi32>) outs(%g : tensor<100xi32>) -> tensor<100xi32>
    scf.yield %q, %sum : tensor<100xi32>, tensor<100xi32>
  }
  %result = tensor.extract %r#1[%c1] : tensor<100xi32>
  return %result : i32
}

func.func @main() -> i32 {
  %n = arith.constant 5 : index
  %result = call @run(%n) : (index) -> i32
  return %result : i32
}
