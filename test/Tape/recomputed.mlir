// A value of 8 ops is computed again, and one of 9 is taped. The reverse loop weights
// its pops by 0, 1 and 2, so only those of i = 2 and i = 1 count: 2^8 (2 + 2 * 1).

// RUN: %returns 1024 %s
// RUN: %allocates 0 %s

// RUN: sed 's/, %8 : !berth/, %9 : !berth/' %s > %t.mlir
// RUN: %returns 2048 %t.mlir
// RUN: %allocates 1 %t.mlir

func.func @main() -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %tape = berth.tape.create : !berth.tape<i32>
  scf.for %i = %c1 to %c4 step %c1 : i32 {
    %1 = arith.addi %i, %i : i32
    %2 = arith.addi %1, %1 : i32
    %3 = arith.addi %2, %2 : i32
    %4 = arith.addi %3, %3 : i32
    %5 = arith.addi %4, %4 : i32
    %6 = arith.addi %5, %5 : i32
    %7 = arith.addi %6, %6 : i32
    %8 = arith.addi %7, %7 : i32
    %9 = arith.addi %8, %8 : i32
    berth.tape.push %tape, %8 : !berth.tape<i32>
  }
  %all = scf.for %k = %c0 to %c3 step %c1 iter_args(%sum = %c0) -> i32 : i32 {
    %x = berth.tape.pop %tape : !berth.tape<i32>
    %term = arith.muli %x, %k : i32
    %more = arith.addi %sum, %term : i32
    scf.yield %more : i32
  }
  return %all : i32
}
