// Each level of a recursion keeps its own buffer across the inner call. It
// returns 4 + 3 + 2 + 1.

// RUN: %returns 10 %s

func.func private @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %done = arith.cmpi eq, %n, %zero : i32
  %result = scf.if %done -> i32 {
    scf.yield %zero : i32
  } else {
    %saved = memref.alloc() : memref<i32>
    memref.store %n, %saved[] : memref<i32>
    %less = arith.subi %n, %one : i32
    %rest = func.call @sum(%less) : (i32) -> i32
    %mine = memref.load %saved[] : memref<i32>
    %total = arith.addi %mine, %rest : i32
    scf.yield %total : i32
  }
  return %result : i32
}

func.func @main() -> i32 {
  %four = arith.constant 4 : i32
  %result = call @sum(%four) : (i32) -> i32
  return %result : i32
}
