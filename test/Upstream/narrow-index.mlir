// On a target with 32-bit pointers, an index has 32 bits.

// RUN: berth compile %s --target thumbv7em-none-eabi -o %t.mlir
// RUN: mlir-opt --convert-to-llvm %t.mlir | grep "@main(%%arg0: i64) -> i64"
// RUN: berth-opt --berth-lower-to-llvm %t.mlir | grep "@main(%%arg0: i32) -> i32"

func.func @main(%i: index) -> index {
  return %i : index
}
