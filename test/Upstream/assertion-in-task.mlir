// RUN: not mlir-opt --async-to-async-runtime %s 2>&1 | grep "to have 0 or 1 blocks"
// RUN: bash %inputs/threads.sh 5 %s

func.func @main() -> i32 {
  %five = arith.constant 5 : i32
  %yes = arith.cmpi eq, %five, %five : i32
  %t, %value = async.execute -> !async.value<i32> {
    scf.if %yes {
      cf.assert %yes, "never"
    }
    async.yield %five : i32
  }
  %result = async.await %value : !async.value<i32>
  return %result : i32
}
