// A switch has only a default, which passes a value.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7

func.func private @pass(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  cf.switch %x : i32, [default: ^next(%x : i32), 5: ^done(%zero : i32)]
^next(%same: i32):
  cf.switch %x : i32, [default: ^done(%same : i32)]
^done(%y: i32):
  return %y : i32
}

func.func @main() -> i32 {
  %i7 = arith.constant 7 : i32
  %a = call @pass(%i7) : (i32) -> i32
  return %a : i32
}
