// A run may write to a global that starts from a resource. The reference must
// not see that write, whether the program is text or bytecode.
// It returns 5 + 5.

// RUN: %returns 10 %s
// RUN: mlir-opt %s --emit-bytecode -o %t.mlirbc
// RUN: %returns 10 %t.mlirbc

memref.global "private" @state : memref<1xi32> = dense_resource<state>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %state = memref.get_global @state : memref<1xi32>
  linalg.add ins(%state, %state : memref<1xi32>, memref<1xi32>) outs(%state : memref<1xi32>)
  %result = memref.load %state[%c0] : memref<1xi32>
  return %result : i32
}
{-# dialect_resources: { builtin: { state: "0x0400000005000000" } } #-}
