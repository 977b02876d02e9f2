// A buffer that each iteration reads is live for the whole loop, even after its
// last use in the text. The temporaries of one iteration take turns in one
// place. Each of 4 iterations adds 2 * 2 * 5.

// RUN: %returns 80 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'not share(outer, first)' 'share(first, second)' 'arena_bytes == 2 * 64'

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %outer = memref.alloc() : memref<16xi32> loc("outer")
  linalg.fill ins(%five : i32) outs(%outer : memref<16xi32>)
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> i32 {
    %x = memref.load %outer[%i] : memref<16xi32>
    %x2 = arith.addi %x, %x : i32
    %first = memref.alloc() : memref<16xi32> loc("first")
    linalg.fill ins(%x2 : i32) outs(%first : memref<16xi32>)
    %y = memref.load %first[%i] : memref<16xi32>
    %y2 = arith.addi %y, %y : i32
    %second = memref.alloc() : memref<16xi32> loc("second")
    linalg.fill ins(%y2 : i32) outs(%second : memref<16xi32>)
    %z = memref.load %second[%i] : memref<16xi32>
    %next = arith.addi %sum, %z : i32
    scf.yield %next : i32
  }
  return %total : i32
}
