// A check compares arguments, shapes, globals and printed text too. In each function
// 'b' lies on 'a', so that the 2 in 'a' reads back as 3.

// RUN: rm -f %t.npy
// RUN: %exits 1 berth run --check %s --entry argument --output %t.npy 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: test ! -e %t.npy
// ARGUMENT: error: argument 0 differs from the unplanned program's in 1 of 4 elements; element 2 is 3, not 2

// RUN: %exits 1 berth run --check %s --entry shape 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: error: result 0 is int8[3], but unplanned it is int8[2]

// RUN: %exits 1 berth run --check %s --entry state 2>&1 | FileCheck %s --check-prefix=STATE
// STATE: error: global 'count' differs from the unplanned program's in 1 of 1 element; element 0 is 3, not 2

// RUN: %exits 1 berth run --check %s --entry printed 2>&1 | FileCheck %s --check-prefix=PRINTED
// PRINTED: error: the printed text differs from the unplanned program's in 1 of 1 word; word 0 is '3', not '2'

// Neither fastmath flags nor elements that are never written hide a fault, even
// one in the last bit.
// RUN: %exits 1 berth run --check %s --entry loose 2>&1 | FileCheck %s --check-prefix=LOOSE
// LOOSE: error: result 0 differs from the unplanned program's in 1 of 2 elements; element 1 is 8388611, not 8388610

func.func private @two() -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %arena = memref.alloc() {berth.arena} : memref<8xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<8xi8> to memref<index>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<8xi8> to memref<index>
  memref.store %c2, %a[] : memref<index>
  memref.store %c3, %b[] : memref<index>
  %n = memref.load %a[] : memref<index>
  memref.dealloc %arena {berth.free} : memref<8xi8>
  return %n : index
}

func.func @argument(%out: memref<4xindex>) {
  %c2 = arith.constant 2 : index
  %n = call @two() : () -> index
  memref.store %n, %out[%c2] : memref<4xindex>
  return
}

memref.global "private" @count : memref<index> = dense<0>
func.func @state() {
  %n = call @two() : () -> index
  %count = memref.get_global @count : memref<index>
  memref.store %n, %count[] : memref<index>
  return
}

func.func @printed() {
  %n = call @two() : () -> index
  vector.print %n : index
  return
}

func.func @loose() -> memref<2xf32> {
  %c1 = arith.constant 1 : index
  %large = arith.constant 8388608.0 : f32
  %n = call @two() : () -> index
  %whole = arith.index_cast %n : index to i32
  %real = arith.sitofp %whole : i32 to f32
  %sum = arith.addf %real, %large fastmath<fast> : f32
  %result = memref.alloc() : memref<2xf32>
  memref.store %sum, %result[%c1] : memref<2xf32>
  return %result : memref<2xf32>
}

func.func @shape() -> memref<?xi8> {
  %n = call @two() : () -> index
  %result = memref.alloc(%n) : memref<?xi8>
  return %result : memref<?xi8>
}
