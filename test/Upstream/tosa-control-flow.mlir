// Stock MLIR reads a condition as if it had rank 0.

// RUN: %stock_fails 8 %s "incorrect number of indices"
// RUN: %returns 8 %s

func.func @main() -> i32 {
  %test = arith.constant dense<false> : tensor<1xi1>
  %a = arith.constant dense<7> : tensor<i32>
  %b = arith.constant dense<8> : tensor<i32>
  %y = tosa.cond_if %test : tensor<1xi1> -> tensor<i32> {
    tosa.yield %a : tensor<i32>
  } else {
    tosa.yield %b : tensor<i32>
  }
  %e = tensor.extract %y[] : tensor<i32>
  return %e : i32
}
