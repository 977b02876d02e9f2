// The loop carries a view into the middle of a heap buffer, and replaces it in
// every other iteration. The first is a view of the stack. No address says what
// to free, so a flag and the block's own address go round with the view.
// Iterations 0, 2 and 4 each add one to 1.

// RUN: %returns 4 %s
// RUN: %allocates 3 %s

memref.global @size : memref<index> = dense<5>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %cell = memref.get_global @size : memref<index>
  %n = memref.load %cell[] : memref<index>
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %bytes = arith.muli %n, %c8 : index
  %stack = memref.alloca() {alignment = 8} : memref<16xi8>
  %first = memref.view %stack[%c8][] : memref<16xi8> to memref<i32>
  memref.store %one, %first[] : memref<i32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<i32> {
    %parity = arith.remui %i, %c2 : index
    %even = arith.cmpi eq, %parity, %c0 : index
    %next = scf.if %even -> memref<i32> {
      %block = memref.alloc(%bytes) : memref<?xi8>
      %new = memref.view %block[%c8][] : memref<?xi8> to memref<i32>
      %x = memref.load %old[] : memref<i32>
      %y = arith.addi %x, %one : i32
      memref.store %y, %new[] : memref<i32>
      scf.yield %new : memref<i32>
    } else {
      scf.yield %old : memref<i32>
    }
    scf.yield %next : memref<i32>
  }
  %result = memref.load %last[] : memref<i32>
  return %result : i32
}
