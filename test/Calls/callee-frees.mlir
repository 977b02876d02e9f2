// The callee frees its argument on one path only. Its free goes, and both
// buffers are placed. It returns 1 + 1.

// RUN: %returns 2 %s
// RUN: %allocates 1 %s

func.func private @consume(%frees: i1, %in: memref<i32>) -> i32 {
  %value = memref.load %in[] : memref<i32>
  scf.if %frees {
    memref.dealloc %in : memref<i32>
  }
  return %value : i32
}

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  memref.store %one, %a[] : memref<i32>
  memref.store %one, %b[] : memref<i32>
  %x = call @consume(%true, %a) : (i1, memref<i32>) -> i32
  %y = call @consume(%false, %b) : (i1, memref<i32>) -> i32
  %result = arith.addi %x, %y : i32
  return %result : i32
}
