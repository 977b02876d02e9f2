// Both entries start as one buffer. Each iteration moves the second entry to the
// first and makes a new second, their sum: 1, 1, 2, 3, 5, 8, 13. A buffer goes
// when no entry has it, so at most three of 1 KiB are live. At -O1 the first
// is in the arena, which lives throughout.

// RUN: %returns 13 %s
// RUN: berth run --check -O0 %s 2>&1 | FileCheck %s -DKIB=3 --implicit-check-not=leaves
// RUN: berth run --check -O1 %s 2>&1 | FileCheck %s -DKIB=4 --implicit-check-not=leaves

// CHECK: {{^}}planned [[KIB]].{{[0-9]+}} KiB at the peak

memref.global @size : memref<index> = dense<5>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %cell = memref.get_global @size : memref<index>
  %n = memref.load %cell[] : memref<index>
  %table = memref.alloca() : memref<2xmemref<256xi32>>
  %first = memref.alloc() : memref<256xi32>
  linalg.fill ins(%one : i32) outs(%first : memref<256xi32>)
  memref.store %first, %table[%c0] : memref<2xmemref<256xi32>>
  memref.store %first, %table[%c1] : memref<2xmemref<256xi32>>
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.load %table[%c0] : memref<2xmemref<256xi32>>
    %b = memref.load %table[%c1] : memref<2xmemref<256xi32>>
    memref.store %b, %table[%c0] : memref<2xmemref<256xi32>>
    %sum = memref.alloc() : memref<256xi32>
    memref.store %sum, %table[%c1] : memref<2xmemref<256xi32>>
    linalg.add ins(%a, %b : memref<256xi32>, memref<256xi32>) outs(%sum : memref<256xi32>)
  }
  %last = memref.load %table[%c1] : memref<2xmemref<256xi32>>
  %result = memref.load %last[%c0] : memref<256xi32>
  return %result : i32
}
