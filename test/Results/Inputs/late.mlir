// The result is first written when only 'sum' is still live. Each of its
// elements is 64 * (3 + 3) = 384.
func.func @f(%x: i32) -> memref<16x16xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0 : i32
  %a = memref.alloc() : memref<64xi32> loc("a")
  %wide = memref.alloc() : memref<64xi64> loc("wide")
  %b = memref.alloc() : memref<64xi32> loc("b")
  linalg.fill ins(%x : i32) outs(%a : memref<64xi32>)
  %x64 = arith.extsi %x : i32 to i64
  linalg.fill ins(%x64 : i64) outs(%wide : memref<64xi64>)
  linalg.copy ins(%wide : memref<64xi64>) outs(%b : memref<64xi32>)
  %sum = scf.for %i = %c0 to %c64 step %c1 iter_args(%sofar = %zero) -> i32 {
    %p = memref.load %a[%i] : memref<64xi32>
    %q = memref.load %b[%i] : memref<64xi32>
    %w = memref.load %wide[%i] : memref<64xi64>
    %narrow = arith.trunci %w : i64 to i32
    %same = arith.andi %q, %narrow : i32
    %both = arith.addi %p, %same : i32
    %next = arith.addi %sofar, %both : i32
    scf.yield %next : i32
  }
  %out = memref.alloc() : memref<256xi32> loc("out")
  linalg.fill ins(%sum : i32) outs(%out : memref<256xi32>)
  %square = memref.expand_shape %out [[0, 1]] output_shape [16, 16] : memref<256xi32> into memref<16x16xi32>
  return %square : memref<16x16xi32>
}
