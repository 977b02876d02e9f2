// C can call a private function that has a wrapper, and may pass it one buffer
// twice. So the copy stays, though the module's own call passes two.

// RUN: berth compile %s | grep memref.copy

func.func private @swap(%a: memref<4xi32>, %b: memref<4xi32>) -> i32 attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %old = memref.alloc() : memref<4xi32>
  memref.copy %a, %old : memref<4xi32> to memref<4xi32>
  memref.store %zero, %b[%c0] : memref<4xi32>
  %x = memref.load %old[%c0] : memref<4xi32>
  return %x : i32
}
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<4xi32>)
  %x = call @swap(%a, %b) : (memref<4xi32>, memref<4xi32>) -> i32
  return %x : i32
}
