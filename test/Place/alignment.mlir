// A buffer is aligned to the larger of --align and what its allocation asks for.
// All three are live together, and they return 1 + 1 + 1.

// RUN: %returns 3 %s

// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'a.offset %% 64 == b.offset %% 64 == page.offset %% 256 == 0' \
// RUN:   'arena_bytes == 64 + 64 + 256' 'arenas[0].alignment == 256'

// With --align 1, an i32 still needs 4.
// RUN: berth compile -O1 --align 1 %s -o %t --json - | %plan \
// RUN:   'a.alignment == 4' 'page.offset %% 256 == 0' 'arena_bytes == 4 + 12 + 256'
// RUN: %stock 3 < %t

// RUN: berth-opt --berth-place=align=512 %s | FileCheck %s
// CHECK: memref.alloc() {alignment = 512 {{.*}} memref<1536xi8>

// RUN: not berth-opt --berth-place=align=48 %s 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not berth-opt --berth-bufferize=align=48 %s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: 'align' takes [SPACE=]POWER-OF-2, not '48'

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<1xi32> loc("a")
  %b = memref.alloc() : memref<3xi32> loc("b")
  %page = memref.alloc() {alignment = 256} : memref<1xi32> loc("page")
  memref.store %one, %a[%c0] : memref<1xi32>
  memref.store %one, %b[%c0] : memref<3xi32>
  memref.store %one, %page[%c0] : memref<1xi32>
  %x = memref.load %a[%c0] : memref<1xi32>
  %y = memref.load %b[%c0] : memref<3xi32>
  %z = memref.load %page[%c0] : memref<1xi32>
  %xy = arith.addi %x, %y : i32
  %sum = arith.addi %xy, %z : i32
  return %sum : i32
}
