func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %result = call @f(%three) : (i32) -> memref<16x16xi32>
  %first = memref.load %result[%c0, %c0] : memref<16x16xi32>
  memref.dealloc %result : memref<16x16xi32>
  return %first : i32
}
