// A transpose is a view like any other: it keeps its buffer alive, and a buffer
// can be passed on, returned and freed through one.

// RUN: %returns 18 %s
// RUN: berth-opt --berth-print-aliases %s -o /dev/null | FileCheck %s --implicit-check-not=unknown

!m = memref<?x2xi32>
!t = memref<2x?xi32, strided<[1, 2]>>

// CHECK: memref.transpose at {{.*}} points to memref.alloc at
func.func private @make(%x: i32, %size: memref<index>) -> !t {
  %n = memref.load %size[] : memref<index>
  %a = memref.alloc(%n) : !m
  linalg.fill ins(%x : i32) outs(%a : !m)
  %t = memref.transpose %a (i, j) -> (j, i) : !m to !t
  return %t : !t
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %three = arith.constant 3 : i32
  %size = memref.alloca() : memref<index>
  memref.store %c3, %size[] : memref<index>
  %first = func.call @make(%three, %size) : (i32, memref<index>) -> !t
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %first) -> !t {
    %keeps = arith.cmpi eq, %i, %c1 : index
    %next = scf.if %keeps -> !t {
      scf.yield %old : !t
    } else {
      %n = memref.load %size[] : memref<index>
      %a = memref.alloc(%n) : !m
      %x = memref.load %old[%c1, %i] : !t
      %y = arith.addi %x, %three : i32
      linalg.fill ins(%y : i32) outs(%a : !m)
      %t = memref.transpose %a (i, j) -> (j, i) : !m to !t
      scf.yield %t : !t
    }
    scf.yield %next : !t
  }
  %x = memref.load %last[%c1, %c1] : !t
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
