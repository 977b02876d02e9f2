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

//--- escape.mlir
// A buffer that escapes is kept on purpose, so it is only a warning.
// RUN: berth run --check %t/escape.mlir %{with} ESCAPE
// ESCAPE: warning: the program leaves 40 bytes allocated, in 1 block
// ESCAPE: check passed
memref.global @table : memref<memref<10xi32>> = uninitialized
func.func @main() {
  %a = memref.alloc() : memref<10xi32>
  %table = memref.get_global @table : memref<memref<10xi32>>
  memref.store %a, %table[] : memref<memref<10xi32>>
  return
}
