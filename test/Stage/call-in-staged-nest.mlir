// The callee is staged after the nest that calls it has been replaced.

// RUN: for level in -O0 -O1; do berth run %s --scratchpad 1024 $level --check || exit 1; done | uniq | FileCheck %s
// CHECK: {{^}}10{{$}}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i64
  %outer = memref.alloc() : memref<1xi64>
  %sum = affine.for %i = 0 to 4 iter_args(%before = %three) -> i64 {
    linalg.fill ins(%three : i64) outs(%outer : memref<1xi64>)
    %inner = memref.alloc() : memref<1xi64>
    func.call @fill(%inner) : (memref<1xi64>) -> ()
    %x = affine.load %inner[0] : memref<1xi64>
    affine.yield %x : i64
  }
  %y = memref.load %outer[%c0] : memref<1xi64>
  %result = arith.addi %sum, %y : i64
  return %result : i64
}

func.func private @fill(%m: memref<1xi64>) {
  %seven = arith.constant 7 : i64
  linalg.fill ins(%seven : i64) outs(%m : memref<1xi64>)
  return
}
