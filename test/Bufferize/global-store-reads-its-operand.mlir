// A tensor that is stored in a global and used again afterwards still reaches
// the global. It returns 8 + 8.

// RUN: %returns 16 %s

ml_program.global private mutable @state(dense<0> : tensor<i32>) : tensor<i32>

func.func @main() -> i32 {
  %four = arith.constant dense<4> : tensor<i32>
  %eight = arith.addi %four, %four : tensor<i32>
  ml_program.global_store @state = %eight : tensor<i32>
  %stored = ml_program.global_load @state : tensor<i32>
  %sum = arith.addi %eight, %stored : tensor<i32>
  %result = tensor.extract %sum[] : tensor<i32>
  return %result : i32
}
