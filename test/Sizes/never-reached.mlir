// The loop does not run for n = 4, where the size wraps round to 2^61. No room is
// reserved for that, and it does not stand in the way of a bound.

// RUN: %allocates 1 %s
// RUN: %allocates 1 %s --bound 0=64
// RUN: berth compile -O1 --align 1 %s --bound 0=64 -o /dev/null --json - | %plan 'arena_bytes == 256 + 8'

func.func @main(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1.0 : f32
  %acc = memref.alloc() : memref<64xf32>
  linalg.fill ins(%one : f32) outs(%acc : memref<64xf32>)
  scf.for %i = %c8 to %n step %c1 {
    %d = arith.subi %n, %c8 : index
    %h = arith.divui %d, %c8 : index
    %m = arith.addi %h, %c1 : index
    %t = memref.alloc(%m) : memref<?xi8>
    %k = arith.constant 3 : i8
    linalg.fill ins(%k : i8) outs(%t : memref<?xi8>)
    %v = memref.load %t[%c0] : memref<?xi8>
    %f = arith.sitofp %v : i8 to f32
    memref.store %f, %acc[%c0] : memref<64xf32>
  }
  %v = memref.load %acc[%c0] : memref<64xf32>
  return %v : f32
}
