// Globals are constant, scalar, of dynamic type, vectors, or without a value. What
// is loaded stays as it was, and what is stored may be used again.

// RUN: %stock_fails 9238845 %s "error:"
// RUN: berth run %s --check | grep -x 9238845
// RUN: berth-opt --berth-compile %s | %stock 9238845
// RUN: berth compile %s --emit llvm | grep "@elsewhere = external constant"

ml_program.global private @weights(dense<[1, 9]> : tensor<2xi4>) : tensor<2xi4>
ml_program.global private @any(dense<2> : tensor<3xi32>) : tensor<?xi32>
ml_program.global private mutable @count(3 : i32) : i32
ml_program.global private mutable @state(dense<4> : tensor<i32>) : tensor<i32>
ml_program.global private mutable @lanes : vector<2xi32>
ml_program.global private @elsewhere(#ml_program.extern<tensor<2xi32>>) : tensor<2xi32>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %weights = ml_program.global_load_const @weights : tensor<2xi4>
  %weight = tensor.extract %weights[%c1] : tensor<2xi4>
  %a = arith.extui %weight : i4 to i32
  %any = ml_program.global_load_const @any : tensor<?xi32>
  %b = tensor.extract %any[%c2] : tensor<?xi32>
  %c = ml_program.global_load @count : i32

  %old = ml_program.global_load @state : tensor<i32>
  %twice = arith.addi %old, %old : tensor<i32>
  ml_program.global_store @state = %twice : tensor<i32>
  %stored = ml_program.global_load @state : tensor<i32>
  %d = tensor.extract %stored[] : tensor<i32>
  %e = tensor.extract %twice[] : tensor<i32>
  %f = tensor.extract %old[] : tensor<i32>

  %fives = arith.constant dense<5> : vector<2xi32>
  ml_program.global_store @lanes = %fives : vector<2xi32>
  %lanes = ml_program.global_load @lanes : vector<2xi32>
  %g = vector.extract %lanes[1] : i32 from vector<2xi32>
  %digits = vector.from_elements %a, %b, %c, %d, %e, %f, %g : vector<7xi32>
  %places = arith.constant dense<[1000000, 100000, 10000, 1000, 100, 10, 1]> : vector<7xi32>
  %terms = arith.muli %digits, %places : vector<7xi32>
  %number = vector.reduction <add>, %terms : vector<7xi32> into i32
  return %number : i32
}
