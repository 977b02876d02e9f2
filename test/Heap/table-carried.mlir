// Each iteration makes a table that is one entry longer, with the buffers of the
// last but the first, and two new ones. Every third keeps the old table instead.
// So tables of one entry, 1, grow to 2 2, 2 3 3, 3 3 5 5, 3 5 5 6 6: the sum is 25.

// RUN: %returns 25 %s
// RUN: berth run --check %s 2>&1 | not grep "does not free"
// RUN: mlir-opt --convert-scf-to-cf %s -o %t.branches
// RUN: %returns 25 %t.branches
// RUN: berth run --check %t.branches 2>&1 | not grep "does not free"

!entry = memref<16xi32>
!table = memref<?x!entry>
memref.global @end : memref<index> = dense<7>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %cell = memref.get_global @end : memref<index>
  %end = memref.load %cell[] : memref<index>
  %first = scf.execute_region -> !table {
    %table = memref.alloc(%c1) : !table
    %entry = memref.alloc() : !entry
    linalg.fill ins(%one : i32) outs(%entry : !entry)
    memref.store %entry, %table[%c0] : !table
    scf.yield %table : !table
  }
  %last = scf.for %i = %c2 to %end step %c1 iter_args(%old = %first) -> !table {
    %phase = arith.remui %i, %c3 : index
    %keeps = arith.cmpi eq, %phase, %c1 : index
    %next = scf.if %keeps -> !table {
      scf.yield %old : !table
    } else {
      %n = memref.dim %old, %c0 : !table
      %longer = arith.addi %n, %c1 : index
      %new = memref.alloc(%longer) : !table
      scf.for %j = %c1 to %n step %c1 {
        %kept = memref.load %old[%j] : !table
        %to = arith.subi %j, %c1 : index
        memref.store %kept, %new[%to] : !table
      }
      %from = arith.subi %n, %c1 : index
      %number = arith.index_cast %i : index to i32
      scf.for %j = %from to %longer step %c1 {
        %entry = memref.alloc() : !entry
        linalg.fill ins(%number : i32) outs(%entry : !entry)
        memref.store %entry, %new[%j] : !table
      }
      scf.yield %new : !table
    }
    scf.yield %next : !table
  }
  %n = memref.dim %last, %c0 : !table
  %sum = scf.for %j = %c0 to %n step %c1 iter_args(%sofar = %zero) -> i32 {
    %entry = memref.load %last[%j] : !table
    %x = memref.load %entry[%c3] : !entry
    %more = arith.addi %sofar, %x : i32
    scf.yield %more : i32
  }
  return %sum : i32
}
