// The default edge of a switch passes the second result of a call.

// RUN: mlir-opt %s | not mlir-opt
// RUN: berth compile %s | berth run --check - | grep -x 2

func.func private @pair() -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  return %one, %two : i32, i32
}

func.func @main() -> i32 {
  %one, %two = call @pair() : () -> (i32, i32)
  cf.switch %one : i32, [default: ^done(%two : i32), 5: ^done(%one : i32)]
^done(%x: i32):
  return %x : i32
}
