// LLVM gives an i24 four bytes, and MLIR's run-time copy gives it three.

// RUN: %returns 70000 %s

func.func @main() -> i32 {
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i24
  %large = arith.constant 70000 : i24
  %from = memref.alloc() : memref<4xi24>
  %to = memref.alloc() : memref<8xi24>
  linalg.fill ins(%large : i24) outs(%from : memref<4xi24>)
  linalg.fill ins(%zero : i24) outs(%to : memref<8xi24>)
  %even = memref.subview %to[0] [4] [2] : memref<8xi24> to memref<4xi24, strided<[2]>>
  memref.copy %from, %even : memref<4xi24> to memref<4xi24, strided<[2]>>
  %value = memref.load %to[%c6] : memref<8xi24>
  %result = arith.extui %value : i24 to i32
  return %result : i32
}
