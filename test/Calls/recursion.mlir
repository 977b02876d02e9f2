// Each activation keeps a buffer across its own call, so those are on the heap,
// with a remark. 5 + 4 + 3 + 2 + 1 + 0.

// RUN: %returns 15 %s
// RUN: %allocates 6 %s
// RUN: berth compile -O1 %s -o /dev/null 2>&1 | FileCheck %s

func.func private @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  // CHECK: :[[@LINE+1]]:{{.*}} remark: this 'memref<i32>' stays on the heap: its function is recursive; turn the recursion into a loop
  %mine = memref.alloc() : memref<i32>
  memref.store %n, %mine[] : memref<i32>
  %done = arith.cmpi eq, %n, %zero : i32
  %rest = scf.if %done -> i32 {
    scf.yield %zero : i32
  } else {
    %less = arith.subi %n, %one : i32
    %sum = func.call @sum(%less) : (i32) -> i32
    scf.yield %sum : i32
  }
  %back = memref.load %mine[] : memref<i32>
  %result = arith.addi %back, %rest : i32
  return %result : i32
}

func.func @main() -> i32 {
  %n = arith.constant 5 : i32
  %result = call @sum(%n) : (i32) -> i32
  return %result : i32
}
