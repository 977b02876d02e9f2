// RUN: mlir-opt --convert-to-llvm %s | grep "llvm.mlir.global private @weights()"
// RUN: berth compile %s --emit llvm -o %t.ll
// RUN: echo 'int weights[2] = {40, 2}, state[1] = {100}; int sum(void); int main(void) { return sum() != 142; }' > %t.c
// RUN: clang -w %t.c %t.ll -o %t && %t

memref.global "private" @weights : memref<2xi32>
memref.global "private" @scratch : memref<i32>
ml_program.global private mutable @state(#ml_program.extern : tensor<1xi32>) : tensor<1xi32>

func.func @sum() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %weights = memref.get_global @weights : memref<2xi32>
  %scratch = memref.get_global @scratch : memref<i32>
  %a = memref.load %weights[%c0] : memref<2xi32>
  memref.store %a, %scratch[] : memref<i32>
  %b = memref.load %weights[%c1] : memref<2xi32>
  %again = memref.load %scratch[] : memref<i32>
  %state = ml_program.global_load @state : tensor<1xi32>
  %c = tensor.extract %state[%c0] : tensor<1xi32>
  %new = tensor.insert %b into %state[%c0] : tensor<1xi32>
  ml_program.global_store @state = %new : tensor<1xi32>
  %both = arith.addi %again, %b : i32
  %sum = arith.addi %both, %c : i32
  return %sum : i32
}
