// From 0 to 127 in steps of 100, an `i8` takes two values. The loop stops itself
// after a third.

// RUN: %stock_fails 2 %s
// RUN: berth run %s --check | grep -x 2

func.func private @count(%end: i8) -> i32 {
  %first = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = scf.for %i = %first to %end step %step iter_args(%n = %zero) -> i32 : i8 {
    %isDue = arith.cmpi ule, %n, %one : i32
    cf.assert %isDue, "a third iteration"
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  return %count : i32
}

func.func @main() -> i32 {
  %end = arith.constant 127 : i8
  %a = call @count(%end) : (i8) -> i32
  return %a : i32
}
