// A table holds a buffer from each iteration, and a callee reads them all. They
// are freed with the table. 0 + 1 + 2 + 3 + 4.

// RUN: %returns 10 %s
// RUN: berth run --check %s 2>&1 | FileCheck %s --implicit-check-not=leaves
// RUN: berth compile %s | berth compile - | berth run --check - 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=leaves

// CHECK: {{^}}planned {{.*}} in 6 allocations

func.func private @sum(%table: memref<?xmemref<i32>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %n = memref.dim %table, %c0 : memref<?xmemref<i32>>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%sofar = %zero) -> i32 {
    %entry = memref.load %table[%i] : memref<?xmemref<i32>>
    %x = memref.load %entry[] : memref<i32>
    %next = arith.addi %sofar, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
}

memref.global @size : memref<index> = dense<5>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %cell = memref.get_global @size : memref<index>
  %n = memref.load %cell[] : memref<index>
  %table = memref.alloc(%n) : memref<?xmemref<i32>>
  scf.for %i = %c0 to %n step %c1 {
    %entry = memref.alloc() : memref<i32>
    %x = arith.index_cast %i : index to i32
    memref.store %x, %entry[] : memref<i32>
    memref.store %entry, %table[%i] : memref<?xmemref<i32>>
  }
  %result = call @sum(%table) : (memref<?xmemref<i32>>) -> i32
  return %result : i32
}
