// Between scalars of one width, a copy keeps the bits: 1.0 is 0x3F800000.

// RUN: %returns 1065353216 %s

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 1 : i64
  %floats = "krnl.global"() <{name = "floats", shape = [2], value = dense<[2.0, 1.0]> : tensor<2xf32>}> : () -> memref<2xf32>
  %bits = memref.alloc() : memref<i32>
  "krnl.memcpy"(%bits, %floats, %count, %c0, %c1) : (memref<i32>, memref<2xf32>, i64, index, index) -> ()
  %result = memref.load %bits[] : memref<i32>
  return %result : i32
}
