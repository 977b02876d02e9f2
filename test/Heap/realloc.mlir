// A buffer grows in a loop, then shrinks by a dynamic and by a static step. Its
// elements survive: element 1 was written first, and element 2 in iteration 0.

// RUN: %returns 8 %s

memref.global @size : memref<index> = dense<5>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %cell = memref.get_global @size : memref<index>
  %n = memref.load %cell[] : memref<index>
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %first = memref.alloc(%c2) : memref<?xi32>
  memref.store %seven, %first[%c1] : memref<?xi32>
  %grown = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<?xi32> {
    %length = memref.dim %old, %c0 : memref<?xi32>
    %more = arith.addi %length, %c1 : index
    %new = memref.realloc %old(%more) : memref<?xi32> to memref<?xi32>
    memref.store %one, %new[%length] : memref<?xi32>
    scf.yield %new : memref<?xi32>
  }
  %four = memref.realloc %grown : memref<?xi32> to memref<4xi32>
  %three = memref.realloc %four : memref<4xi32> to memref<3xi32>
  %x = memref.load %three[%c1] : memref<3xi32>
  %y = memref.load %three[%c2] : memref<3xi32>
  %result = arith.addi %x, %y : i32
  return %result : i32
}
