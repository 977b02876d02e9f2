// A global of dynamic shape grows by one element in each of three rounds, from 2
// to 5. One without a value gets the last. It returns 5 * 10 + 2.

// RUN: %returns 52 %s

ml_program.global private mutable @list(dense<7> : tensor<2xi32>) : tensor<?xi32>
ml_program.global private mutable @copy : tensor<?xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %ten = arith.constant 10 : i32
  affine.for %i = 0 to 3 {
    %round = arith.index_cast %i : index to i32
    %old = ml_program.global_load @list : tensor<?xi32>
    %new = tensor.pad %old low[0] high[1] {
    ^bb0(%at: index):
      tensor.yield %round : i32
    } : tensor<?xi32> to tensor<?xi32>
    ml_program.global_store @list = %new : tensor<?xi32>
    ml_program.global_store @copy = %new : tensor<?xi32>
  }
  %list = ml_program.global_load @list : tensor<?xi32>
  %copy = ml_program.global_load @copy : tensor<?xi32>
  %size = tensor.dim %list, %c0 : tensor<?xi32>
  %count = arith.index_cast %size : index to i32
  %last = tensor.extract %copy[%c4] : tensor<?xi32>
  %tens = arith.muli %count, %ten : i32
  %sum = arith.addi %tens, %last : i32
  return %sum : i32
}
