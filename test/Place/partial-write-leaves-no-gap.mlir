// Filling half of a buffer keeps the other half alive. Element 12 is still the
// first fill's 1, so it returns 2 + 1; with shared bytes it would be 2 + 2.

// RUN: %returns 3 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'len(kept.lifetime) == 1' 'not share(kept, between)'

func.func @main() -> i32 {
  %c12 = arith.constant 12 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %kept = memref.alloc() : memref<16xi32> loc("kept")
  %between = memref.alloc() : memref<16xi32> loc("between")
  linalg.fill ins(%one : i32) outs(%kept : memref<16xi32>)
  linalg.fill ins(%two : i32) outs(%between : memref<16xi32>)
  %x = memref.load %between[%c12] : memref<16xi32>
  %half = memref.subview %kept[0][8][1] : memref<16xi32> to memref<8xi32, strided<[1]>>
  linalg.fill ins(%x : i32) outs(%half : memref<8xi32, strided<[1]>>)
  %y = memref.load %kept[%c12] : memref<16xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
