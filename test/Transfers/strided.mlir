// The stride is on the slower side, counts in memory, and may be negative. What
// does not fill a run is still moved. An i24 takes four bytes.
//
// The array holds 0 to 15, and the view starts at 5. The load brings 5, 6, 9,
// 10 and 13. The store puts the first three at 12, 8 and 4. The result has the
// elements at 4, 8 and 12, and the last one loaded, as its pairs of digits.

// RUN: berth run --check %s | grep -x 9060513
// RUN: berth run --dma calls %s | grep -x 9060513
// RUN: berth run --dma copy %s | grep -x 9060513
// RUN: berth run --dma copy --copy-fn move %s -o %t | grep -x 9060513
// RUN: grep "call @move" %t
// RUN: sed 's/@total/@main/' %s > %t.main
// RUN: berth-opt --berth-lower-dma=dma=copy %t.main | %stock 9060513
// RUN: berth-opt --berth-bufferize=dma=copy %t.main | %stock 9060513
// RUN: berth-opt --berth-lower-dma=dma=ops %s | grep memref.dma_start
// RUN: berth-opt --berth-lower-dma %s | grep "llvm.call @berth_dma_start"

// RUN: berth compile --dma calls %s --emit llvm -o %t.ll
// RUN: clang -w -O2 -I%S/../../include %t.ll %S/Inputs/main.c %S/Inputs/logging.c -o %t.exe
// RUN: %t.exe | FileCheck %s --match-full-lines
// CHECK:      start 2 x 8, steps 8 and 16
// CHECK-NEXT: start 1 x 4, steps 4 and 4
// CHECK-NEXT: wait
// CHECK-NEXT: start 3 x 4, steps -16 and 4
// CHECK-NEXT: wait
// CHECK-NEXT: 9060513

!view = memref<3x3xi24, strided<[4, 1], offset: 5>>

func.func @total() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %back = arith.constant -4 : index
  %zero = arith.constant 0 : i24
  %hundred = arith.constant 100 : i32
  %slow = memref.alloc() : memref<4x4xi24>
  affine.for %i = 0 to 16 {
    %x = arith.index_cast %i : index to i24
    affine.store %x, %slow[%i floordiv 4, %i mod 4] : memref<4x4xi24>
  }
  %view = memref.subview %slow[1, 1] [3, 3] [1, 1] : memref<4x4xi24> to !view
  %fast = memref.alloc() : memref<5xi24, 1>
  %tag = memref.alloc() : memref<i32, 1>
  memref.dma_start %view[%c0, %c0], %fast[%c0], %c5, %tag[], %c4, %c2
      : !view, memref<5xi24, 1>, memref<i32, 1>
  memref.dma_wait %tag[], %c5 : memref<i32, 1>
  memref.dma_start %fast[%c0], %slow[%c3, %c0], %c3, %tag[], %back, %c1
      : memref<5xi24, 1>, memref<4x4xi24>, memref<i32, 1>
  memref.dma_wait %tag[], %c3 : memref<i32, 1>

  %none = arith.extui %zero : i24 to i32
  %digits = affine.for %i = 1 to 4 iter_args(%before = %none) -> i32 {
    %x = affine.load %slow[%i, 0] : memref<4x4xi24>
    %wide = arith.extui %x : i24 to i32
    %sum = arith.addi %before, %wide : i32
    %shifted = arith.muli %sum, %hundred : i32
    affine.yield %shifted : i32
  }
  %last = memref.load %fast[%c4] : memref<5xi24, 1>
  %wide = arith.extui %last : i24 to i32
  %total = arith.addi %digits, %wide : i32
  return %total : i32
}
