// Buffers that only opposite branches use share bytes, though both are allocated
// before the branch. @main takes each way once, and returns 10 + 3.

// RUN: split-file %s %t
// RUN: cat %t/scf %t/main > %t/scf.mlir
// RUN: cat %t/cf %t/main > %t/cf.mlir
// RUN: %returns 13 %t/scf.mlir
// RUN: %returns 13 %t/cf.mlir

// The arena is the larger of the two: 64 elements of 4 bytes.
// RUN: berth compile -O1 %t/scf -o /dev/null --json - | %plan 'share(big, small)' 'arena_bytes == 256'
// RUN: berth compile -O1 %t/cf -o /dev/null --json - | %plan 'share(big, small)' 'arena_bytes == 256'

//--- scf
func.func @pick(%first: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %ten = arith.constant 10 : i32
  %three = arith.constant 3 : i32
  %big = memref.alloc() : memref<64xi32> loc("big")
  %small = memref.alloc() : memref<16xi32> loc("small")
  %result = scf.if %first -> i32 {
    linalg.fill ins(%ten : i32) outs(%big : memref<64xi32>)
    %x = memref.load %big[%c0] : memref<64xi32>
    scf.yield %x : i32
  } else {
    linalg.fill ins(%three : i32) outs(%small : memref<16xi32>)
    %y = memref.load %small[%c0] : memref<16xi32>
    scf.yield %y : i32
  }
  return %result : i32
}

//--- cf
// The blocks are interleaved, so that a walk in the order of the text would find
// the two buffers live together.
func.func @pick(%first: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %ten = arith.constant 10 : i32
  %three = arith.constant 3 : i32
  %big = memref.alloc() : memref<64xi32> loc("big")
  %small = memref.alloc() : memref<16xi32> loc("small")
  cf.cond_br %first, ^fill_big, ^fill_small
^fill_big:
  linalg.fill ins(%ten : i32) outs(%big : memref<64xi32>)
  cf.br ^read_big
^fill_small:
  linalg.fill ins(%three : i32) outs(%small : memref<16xi32>)
  cf.br ^read_small
^read_big:
  %x = memref.load %big[%c0] : memref<64xi32>
  return %x : i32
^read_small:
  %y = memref.load %small[%c0] : memref<16xi32>
  return %y : i32
}

//--- main
func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %x = call @pick(%true) : (i1) -> i32
  %y = call @pick(%false) : (i1) -> i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
