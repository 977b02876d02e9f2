// The task reads 5 long after the program has put 9 in its place.

// RUN: mlir-opt --one-shot-bufferize %s | not grep memref.copy
// RUN: bash %inputs/threads.sh 14 %s

func.func private @usleep(i32) -> i32

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %nine = arith.constant 9 : i32
  %micros = arith.constant 20000 : i32
  %t = tensor.splat %five : tensor<4xi32>
  %token, %value = async.execute -> !async.value<i32> {
    %ignored = func.call @usleep(%micros) : (i32) -> i32
    %old = tensor.extract %t[%c0] : tensor<4xi32>
    async.yield %old : i32
  }
  %changed = tensor.insert %nine into %t[%c0] : tensor<4xi32>
  %new = tensor.extract %changed[%c0] : tensor<4xi32>
  %old = async.await %value : !async.value<i32>
  %sum = arith.addi %old, %new : i32
  return %sum : i32
}
