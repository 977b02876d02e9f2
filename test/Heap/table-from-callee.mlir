// One callee makes a table and another fills it. Their buffers are freed all the
// same. It returns the last entry's 4.

// RUN: %returns 4 %s
// RUN: berth run --check %s 2>&1 | FileCheck %s --implicit-check-not=leaves

// CHECK: check passed

func.func private @fill(%table: memref<?xmemref<i32>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %table, %c0 : memref<?xmemref<i32>>
  scf.for %i = %c0 to %n step %c1 {
    %entry = memref.alloc() : memref<i32>
    %x = arith.index_cast %i : index to i32
    memref.store %x, %entry[] : memref<i32>
    memref.store %entry, %table[%i] : memref<?xmemref<i32>>
  }
  return
}

func.func private @make(%n: index) -> memref<?xmemref<i32>> {
  %table = memref.alloc(%n) : memref<?xmemref<i32>>
  call @fill(%table) : (memref<?xmemref<i32>>) -> ()
  return %table : memref<?xmemref<i32>>
}

func.func @main() -> i32 {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %table = call @make(%c5) : (index) -> memref<?xmemref<i32>>
  %last = memref.load %table[%c4] : memref<?xmemref<i32>>
  %result = memref.load %last[] : memref<i32>
  return %result : i32
}
