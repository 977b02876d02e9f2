// What the program itself has in memory space 1 counts toward the capacity.

// RUN: %stages %s main 1024 'hits == 1' 'own.bytes == 512'
// RUN: %exits 3 berth compile %s --entry main --scratchpad 256 2>&1 | FileCheck %s
// RUN: %exits 3 berth compile %s --entry main --scratchpad 256 -O0 2>&1 | FileCheck %s
// CHECK: error: a scratchpad of 256 bytes is too small: the program's own buffers in memory space 1, such as this 'memref<128xi32, 1>', need 512 bytes
// RUN: %exits 3 berth compile %s --entry main --scratchpad 512 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: {{.*}} This one needs the least, 640 bytes
// RUN: %stages %s main 640 'dma_bytes > 0'

// RUN: echo 'func.func @f(%n: index) -> i8 { %m = memref.alloc(%n) : memref<?xi8, 1> \
// RUN:   %x = memref.load %m[%n] : memref<?xi8, 1> return %x : i8 }' > %t.mlir
// RUN: %exits 3 berth compile %t.mlir --scratchpad 1KiB 2>&1 | FileCheck %s --check-prefix=ANY
// ANY: error: {{.*}} is unbounded; give --bound
// RUN: berth compile %t.mlir --scratchpad 1KiB --bound 0=1000 -o %t

func.func @main(%a: memref<20x128xi32>) {
  %one = arith.constant 1 : i32
  %own = memref.alloc() : memref<128xi32, 1> loc("own")
  linalg.fill ins(%one : i32) outs(%own : memref<128xi32, 1>)
  affine.for %i = 0 to 20 {
    affine.for %j = 0 to 128 {
      %x = affine.load %a[%i, %j] : memref<20x128xi32>
      %s = affine.load %own[%j] : memref<128xi32, 1>
      %t = arith.addi %x, %s : i32
      affine.store %t, %own[%j] : memref<128xi32, 1>
      affine.store %t, %a[%i, %j] : memref<20x128xi32>
    }
  }
  return
}
