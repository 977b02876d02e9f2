// A run watches the heap for itself. These programs carry Berth's marks, so
// they run as they stand.

// RUN: split-file %s %t
// DEFINE: %{fails} = %exits 1 berth run --check
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

//--- leak.mlir
// RUN: %{fails} %t/leak.mlir %{with} LEAK
// LEAK: error: the program leaves 40 bytes allocated, in 1 block
// LEAK: error: the check failed
func.func @main(%value: i32) {
  %a = memref.alloc() {berth.buffer = "a"} : memref<10xi32>
  linalg.fill ins(%value : i32) outs(%a : memref<10xi32>)
  return
}

//--- twice.mlir
// RUN: %{fails} %t/twice.mlir %{with} TWICE
// TWICE: error: the program frees a block twice
func.func @main() {
  %a = memref.alloc() {berth.buffer = "a"} : memref<10xi32>
  memref.dealloc %a : memref<10xi32>
  memref.dealloc %a : memref<10xi32>
  return
}

//--- foreign.mlir
// RUN: %{fails} %t/foreign.mlir %{with} FOREIGN
// FOREIGN: error: the program frees memory that is not a live heap block
func.func @main(%borrowed: memref<10xi32>) {
  memref.dealloc %borrowed : memref<10xi32>
  return
}

//--- overrun.mlir
// RUN: %{fails} %t/overrun.mlir %{with} FENCE
// FENCE: error: the program writes past the end of a heap block
func.func @main(%value: i32) {
  %c10 = arith.constant 10 : index
  %a = memref.alloc() {berth.buffer = "a"} : memref<10xi32>
  memref.store %value, %a[%c10] : memref<10xi32>
  memref.dealloc %a : memref<10xi32>
  return
}

//--- underrun.mlir
// RUN: %{fails} %t/underrun.mlir %{with} FRONT
// FRONT: error: the program writes before the start of a heap block
func.func @main(%value: i32) {
  %before = arith.constant -1 : index
  %a = memref.alloc() {berth.buffer = "a"} : memref<10xi32>
  %back = memref.reinterpret_cast %a to offset: [%before], sizes: [], strides: []
      : memref<10xi32> to memref<i32, strided<[], offset: ?>>
  memref.store %value, %back[] : memref<i32, strided<[], offset: ?>>
  memref.dealloc %a : memref<10xi32>
  return
}

//--- late.mlir
// RUN: %{fails} %t/late.mlir %{with} LATE
// LATE: error: the program writes to a heap block after it is freed
func.func @main(%value: i32) {
  %a = memref.alloc() {berth.buffer = "a"} : memref<i32>
  memref.dealloc %a : memref<i32>
  memref.store %value, %a[] : memref<i32>
  return
}

//--- replaced.mlir
// The verifier cannot prove this leak: a global refers to the last of four.
// RUN: %{fails} %t/replaced.mlir %{with} REPLACED
// REPLACED: error: the program leaves 120 bytes allocated, in 3 blocks
memref.global @table : memref<memref<10xi32>> = uninitialized
func.func @main() {
  %table = memref.get_global @table : memref<memref<10xi32>>
  affine.for %i = 0 to 4 {
    %a = memref.alloc() {berth.buffer = "a", berth.unmanaged} : memref<10xi32>
    memref.store %a, %table[] : memref<memref<10xi32>>
  }
  return
}

//--- exits.mlir
// RUN: %{fails} %t/exits.mlir %{with} EXITS
// EXITS: error: the program calls 'exit', so it has no outputs to check
func.func private @exit(i32)
func.func @main() {
  %fine = arith.constant 0 : i32
  call @exit(%fine) : (i32) -> ()
  return
}

//--- escape.mlir
// A buffer that a global refers to is no leak.
// RUN: berth run --check %t/escape.mlir %{with} ESCAPE --implicit-check-not=leaves
// ESCAPE: check passed
memref.global @table : memref<memref<10xi32>> = uninitialized
func.func @main() {
  %a = memref.alloc() : memref<10xi32>
  %table = memref.get_global @table : memref<memref<10xi32>>
  memref.store %a, %table[] : memref<memref<10xi32>>
  return
}
