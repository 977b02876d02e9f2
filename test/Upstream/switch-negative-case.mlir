// The case -1 is taken, of an `i64` and of an `i128`.

// RUN: %stock_fails 12 %s
// RUN: berth run %s --check | grep -x 12
// RUN: berth-opt --berth-compile %s | %stock 12

func.func private @choose(%key: i64) -> i32 {
  %zero = arith.constant 0 : i32
  %twelve = arith.constant 12 : i32
  %wide = arith.extsi %key : i64 to i128
  cf.switch %key : i64, [default: ^done(%zero : i32), -1: ^next]
^next:
  cf.switch %wide : i128, [default: ^done(%zero : i32), -1: ^done(%twelve : i32)]
^done(%x: i32):
  return %x : i32
}

func.func @main() -> i32 {
  %key = arith.constant -1 : i64
  %a = call @choose(%key) : (i64) -> i32
  return %a : i32
}
