// Of several entry points, one must be chosen.

// RUN: %exits 1 berth run %s 2>&1 | grep "give --entry one of: encode, decode"
// RUN: berth run %s --entry decode | grep -x 2

func.func @encode() -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
}

func.func @decode() -> i32 {
  %two = arith.constant 2 : i32
  return %two : i32
}

"krnl.entry_point"() {func = @encode} : () -> ()
"krnl.entry_point"() {func = @decode} : () -> ()
