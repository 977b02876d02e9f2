// An integer power has no LLVM instruction, and is lowered all the same.

// RUN: berth run %s | FileCheck %s
// CHECK: {{^}}81{{$}}

func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %a = memref.alloc() : memref<i32>
  memref.store %three, %a[] : memref<i32>
  %base = memref.load %a[] : memref<i32>
  %power = math.ipowi %base, %four : i32
  return %power : i32
}
