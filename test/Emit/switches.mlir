// MLIR 22 cannot translate a switch that has no case, and cannot read back one
// that passes `%r#1` on its default edge.

// RUN: berth compile %s | berth run --check - | grep -x 2

func.func private @pair() -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  return %one, %two : i32, i32
}

func.func @main() -> i32 {
  %one, %two = call @pair() : () -> (i32, i32)
  cf.switch %one : i32, [default: ^next(%two : i32), 5: ^done(%one : i32)]
^next(%x: i32):
  cf.switch %one : i32, [default: ^done(%x : i32)]
^done(%y: i32):
  return %y : i32
}
