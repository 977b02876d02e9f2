// Buffers and tags live no longer than they are used, so room is reused.

// RUN: berth compile %s --scratchpad 1KiB -O0 | %python %S/Inputs/nested.py
// RUN: berth compile %S/traffic.mlir --scratchpad 1KiB -O0 | %python %S/Inputs/nested.py

// Unrolling takes no more, be it the inner loop or the one around the nest.
// RUN: berth compile %s --scratchpad 1000 --json %t.json -o %t
// RUN: grep -m1 scratchpad_bytes %t.json | tr -dc 0-9 > %t.bytes
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=8}))' -o %t.inner
// RUN: %stages %t.inner main 1000 'hits == 1' "scratchpad_bytes <= $(cat %t.bytes)" \
// RUN:   'dma_bytes == 4 * 2 * 8 * 1000'
// RUN: mlir-opt %s -o %t.outer \
// RUN:   --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=8}))'
// RUN: grep -c affine.for %t.outer | grep -x 8
// RUN: %stages %t.outer main 1000 'hits == 1' "scratchpad_bytes <= $(cat %t.bytes)"

// A planned program is planned again, and staged no further.
// RUN: berth compile %t --scratchpad 1000 --json - -o %t.again | \
// RUN:   %plan "scratchpad_bytes == $(cat %t.bytes)"

// RUN: %exits 3 berth compile %s --scratchpad 127 -o %t 2>&1 | FileCheck %s
// RUN: not berth-opt %s --berth-stage=scratchpad=127 2>&1 | FileCheck %s
// RUN: %stages %s main 128 'hits > 0'
// RUN: berth run %s --scratchpad 64 --align 1=4 --check --json %t.json
// RUN: %plan < %t.json 'scratchpad_bytes <= 64' 'scratchpad_hit_share.main == 1'

// RUN: not berth-opt %s --berth-stage 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: error: staging needs a capacity
// RUN: %exits 2 berth compile %s --scratchpad much

func.func @main(%a: memref<8x1000xi32>, %b: memref<8x1000xi32>) {
  // CHECK: :[[@LINE+1]]:3: error: a scratchpad of 127 bytes is too small: no nest fits. This one needs the least, 128 bytes
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 1000 {
      %x = affine.load %a[%i, %j] : memref<8x1000xi32>
      %y = arith.muli %x, %x : i32
      affine.store %y, %b[%i, %j] : memref<8x1000xi32>
    }
  }
  return
}
