// The source of a transfer lives until the wait, which does not mention it, and
// no longer. The transfer takes two elements of every four: 0, 1, 4, 5.

// RUN: berth compile -O1 %s -o %t --json - | %plan 'not share(source, during)' \
// RUN:   'source.lifetime[-1][1] <= after.lifetime[0][0]'
// RUN: grep memref.dma_start %t
// RUN: berth run --check --dma copy %s | grep -x 5
// RUN: berth-opt --berth-compile=dma=copy %s | %stock 5

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %source = memref.alloc() : memref<8xi32> loc("source")
  affine.for %i = 0 to 8 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %source[%i] : memref<8xi32>
  }
  %fast = memref.alloc() : memref<4xi32, 1>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %source[%c0], %fast[%c0], %c4, %tag[%c0], %c4, %c2
      : memref<8xi32>, memref<4xi32, 1>, memref<1xi32>
  %during = memref.alloc() : memref<8xi32> loc("during")
  linalg.fill ins(%one : i32) outs(%during : memref<8xi32>)
  memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
  %after = memref.alloc() : memref<8xi32> loc("after")
  linalg.fill ins(%one : i32) outs(%after : memref<8xi32>)
  %result = memref.load %fast[%c3] : memref<4xi32, 1>
  return %result : i32
}
