// A use through a chain of views is a use of the buffer. It returns 10 - 3.

// RUN: %returns 7 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'len(buffers) == 2' 'not share(viewed, later)'

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i32
  %three = arith.constant 3 : i32
  %viewed = memref.alloc() : memref<4x4xi32> loc("viewed")
  linalg.fill ins(%ten : i32) outs(%viewed : memref<4x4xi32>)
  %flat = memref.collapse_shape %viewed [[0, 1]] : memref<4x4xi32> into memref<16xi32>
  %tail = memref.subview %flat[8][8][1] : memref<16xi32> to memref<8xi32, strided<[1], offset: 8>>
  %any = memref.cast %tail : memref<8xi32, strided<[1], offset: 8>> to memref<?xi32, strided<[1], offset: ?>>
  %later = memref.alloc() : memref<16xi32> loc("later")
  linalg.fill ins(%three : i32) outs(%later : memref<16xi32>)
  %x = memref.load %any[%c1] : memref<?xi32, strided<[1], offset: ?>>
  %y = memref.load %later[%c1] : memref<16xi32>
  %difference = arith.subi %x, %y : i32
  return %difference : i32
}
