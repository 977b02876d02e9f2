// A TOSA loop, whose body is TOSA too, doubles 3 until it passes 20.

// RUN: %returns 24 %s

func.func @main() -> i32 {
  %start = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %end = "tosa.while_loop"(%start) ({
  ^bb0(%x: tensor<i32>):
    %limit = "tosa.const"() <{values = dense<20> : tensor<i32>}> : () -> tensor<i32>
    %more = tosa.greater %limit, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%x: tensor<i32>):
    %doubled = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %doubled : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  %result = tensor.extract %end[] : tensor<i32>
  return %result : i32
}
