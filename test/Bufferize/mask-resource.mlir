// A resource of i1 has a byte for each element. As bits, 1, 0, 1, 1 are 11.

// RUN: %returns 11 %s

func.func @main() -> i32 {
  %mask = arith.constant dense_resource<mask> : tensor<4xi1>
  %zero = arith.constant 0 : i32
  %bits = affine.for %i = 0 to 4 iter_args(%sofar = %zero) -> i32 {
    %bit = tensor.extract %mask[%i] : tensor<4xi1>
    %wide = arith.extui %bit : i1 to i32
    %twice = arith.addi %sofar, %sofar : i32
    %next = arith.addi %twice, %wide : i32
    affine.yield %next : i32
  }
  return %bits : i32
}

{-# dialect_resources: { builtin: { mask: "0x0100000001000101" } } #-}
