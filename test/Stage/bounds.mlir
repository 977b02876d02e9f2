// A stated bound lets a dynamic array be staged whole.

// RUN: berth compile %s --scratchpad 1KiB -o %t 2>&1 | FileCheck %s --check-prefix=UNBOUNDED
// RUN: %python -c 'import numpy; numpy.save("%t.npy", numpy.arange(100, dtype="int32"))'
// RUN: berth run %s --scratchpad 1KiB --bound 0:0=100 --input %t.npy --check --json %t.json
// RUN: %plan < %t.json 'scratchpad_hit_share.main == 1' 'dma_bytes == 4 * (100 + 1000)'

// A table that is shorter than its bound is fetched only to its end.
// RUN: %python -c 'import numpy; numpy.save("%t.npy", numpy.arange(37, dtype="int32"))'
// RUN: berth run %s --scratchpad 1KiB --bound 0:0=100 --input %t.npy --check --json %t.json
// RUN: %plan < %t.json 'scratchpad_hit_share.main == 1' 'dma_bytes == 4 * (37 + 1000)'

// The buffer has the size of the bound, so the check outlasts a later compile.
// RUN: berth compile %s --scratchpad 1KiB --bound 0:0=100 -o %t
// RUN: berth compile %t | FileCheck %s --check-prefix=AGAIN
// AGAIN: cf.assert {{.*}} "berth: dimension 0 of argument 0 of 'main' is outside its bound, 0 to 100"

// The module's own calls are not bounded, so then the bound is not used.
// RUN: sed 's|^// CALLER: ||' %s > %t.called.mlir
// RUN: berth compile %t.called.mlir --scratchpad 1KiB --bound 0:0=100 -o %t 2>&1 | \
// RUN:   FileCheck %s --check-prefix=UNBOUNDED

func.func @main(%table: memref<?xi32>) -> memref<1000xi32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %table, %c0 : memref<?xi32>
  %y = memref.alloc() : memref<1000xi32>
  affine.for %i = 0 to 1000 {
    %at = arith.remui %i, %n : index
    // UNBOUNDED: :[[@LINE+1]]:10: remark: this load from 'memref<?xi32>' stays in slow memory
    %x = memref.load %table[%at] : memref<?xi32>
    affine.store %x, %y[%i] : memref<1000xi32>
  }
  return %y : memref<1000xi32>
}

// CALLER: func.func @caller(%a: memref<?xi32>) -> memref<1000xi32> {
// CALLER:   %y = call @main(%a) : (memref<?xi32>) -> memref<1000xi32>
// CALLER:   return %y : memref<1000xi32>
// CALLER: }
