// The source of a transfer lives until the wait, which does not mention it.
// That stays so when the ops have become calls.

// RUN: berth compile -O1 --dma calls %s -o %t
// RUN: berth compile -O1 %t -o /dev/null --json - | %plan 'arena_bytes == 128' \
// RUN:   '{b.placement for b in buffers} == {"fixed"}'

// With the other buffer moved onto the source, both checks object.
// RUN: sed 's/arith.constant 64 : index/arith.constant 0 : index/' %t > %t.moved
// RUN: %exits 1 berth verify %t.moved 2>&1 | grep "overlap"
// RUN: %exits 1 berth run --check %t.moved 2>&1 | \
// RUN:   grep "'main' writes memory that a transfer in flight reads"

func.func @main(%n: i32) -> i32 {
  %c16 = arith.constant 16 : index
  %source = memref.alloc() : memref<16xi32>
  linalg.fill ins(%n : i32) outs(%source : memref<16xi32>)
  %fast = memref.alloc() : memref<16xi32, 1>
  %tag = memref.alloca() : memref<2xi32>
  affine.dma_start %source[0], %fast[0], %tag[1], %c16 : memref<16xi32>, memref<16xi32, 1>, memref<2xi32>
  %during = memref.alloc() : memref<16xi32>
  linalg.fill ins(%n : i32) outs(%during : memref<16xi32>)
  %x = affine.load %during[3] : memref<16xi32>
  affine.dma_wait %tag[1], %c16 : memref<2xi32>
  %y = affine.load %fast[3] : memref<16xi32, 1>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
