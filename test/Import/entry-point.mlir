// The function that the op names is the entry, even beside a @main. The op goes,
// and a planned program remembers it.

// RUN: berth run %s | grep -x 2
// RUN: berth run %s --entry main | grep -x 1
// RUN: berth compile %s -o %t
// RUN: not grep '"krnl.entry_point"' %t
// RUN: berth run %t | grep -x 2

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
}

func.func @graph() -> i32 {
  %two = arith.constant 2 : i32
  return %two : i32
}

"krnl.entry_point"() {func = @graph, numInputs = 0 : i32, numOutputs = 1 : i32, signature = ""} : () -> ()
