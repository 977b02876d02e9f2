// Sums 0 to 31 in four tiles. Each is fetched while the one before is read.

// RUN: berth run %s | grep -x 496
// RUN: berth run --dma calls -O0 %s | grep -x 496
// RUN: berth run --dma copy %s | grep -x 496

// The check is the same whatever the lowering.
// RUN: berth run --check %s 2>&1 | FileCheck %s
// RUN: berth run --check --dma copy %s -o %t.copy 2>&1 | FileCheck %s
// RUN: berth run --check --dma calls %s -o %t.calls 2>&1 | FileCheck %s
// CHECK: moved 128 B in 4 transfers
// CHECK: scratchpad 50.0% of 64 array accesses in 'total'
// CHECK: check passed: {{.*}} with transfers done early and late
// CHECK: {{^}}496

// Stock tools take the copies, and need no run-time library for them.
// RUN: not grep dma_ %t.copy
// RUN: sed 's/@total/@main/' %t.copy | %stock 496
// RUN: berth verify %t.copy 2>&1 | grep "none overlaps"

// The ops under our lowering, and the calls under the stock one, link with the
// reference engine.
// RUN: not grep -E "(memref|affine)\.dma_" %t.calls
// RUN: berth compile %s --emit llvm -o %t.ll
// RUN: clang -w -O2 %t.ll %S/Inputs/main.c %dma_engine -o %t.exe
// RUN: %t.exe | grep -x 496
// RUN: mlir-opt %t.calls --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// RUN:   --convert-to-llvm --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: clang -w %t.ll %S/Inputs/main.c %dma_engine -o %t.exe
// RUN: %t.exe | grep -x 496

// A planned program with calls is checked, and planned afresh, as one with ops.
// RUN: berth verify %t.calls 2>&1 | grep "none overlaps"
// RUN: berth run --check %t.calls 2>&1 | FileCheck %s
// RUN: berth compile %t.calls -o %t.again
// RUN: grep -c memref.dma_ %t.again | grep -x 3
// RUN: not grep berth_dma %t.again
// RUN: berth run --check %t.again 2>&1 | FileCheck %s

func.func @total() -> i32 {
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i32
  %slow = memref.alloc() : memref<32xi32>
  affine.for %i = 0 to 32 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %slow[%i] : memref<32xi32>
  }
  %fast = memref.alloc() : memref<2x8xi32, 1>
  %tags = memref.alloc() : memref<2xi32, 1>
  affine.dma_start %slow[0], %fast[0, 0], %tags[0], %c8
      : memref<32xi32>, memref<2x8xi32, 1>, memref<2xi32, 1>
  %total = affine.for %t = 0 to 4 iter_args(%before = %zero) -> i32 {
    affine.if affine_set<(t) : (2 - t >= 0)>(%t) {
      affine.dma_start %slow[%t * 8 + 8], %fast[(%t + 1) mod 2, 0], %tags[(%t + 1) mod 2], %c8
          : memref<32xi32>, memref<2x8xi32, 1>, memref<2xi32, 1>
    }
    affine.dma_wait %tags[%t mod 2], %c8 : memref<2xi32, 1>
    %after = affine.for %i = 0 to 8 iter_args(%sum = %before) -> i32 {
      %x = affine.load %fast[%t mod 2, %i] : memref<2x8xi32, 1>
      %more = arith.addi %sum, %x : i32
      affine.yield %more : i32
    }
    affine.yield %after : i32
  }
  return %total : i32
}
