// Once the last copy is gone, nothing uses the branch that it read from. That is
// erased with the allocation in it, which an earlier copy had written.

// RUN: %returns 7 %s

memref.global @flag : memref<i1> = dense<true>

func.func @main() -> i32 {
  %seven = arith.constant 7 : i32
  %cell = memref.get_global @flag : memref<i1>
  %flag = memref.load %cell[] : memref<i1>
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  %chosen:2 = scf.if %flag -> (memref<4xi32>, memref<4xi32>) {
    scf.yield %c, %b : memref<4xi32>, memref<4xi32>
  } else {
    %inner = memref.alloc() : memref<4xi32>
    memref.copy %a, %inner : memref<4xi32> to memref<4xi32>
    scf.yield %inner, %b : memref<4xi32>, memref<4xi32>
  }
  %last = memref.alloc() : memref<4xi32>
  memref.copy %chosen#1, %last : memref<4xi32> to memref<4xi32>
  %unused = arith.select %flag, %last, %c : memref<4xi32>
  return %seven : i32
}
