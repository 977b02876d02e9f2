// Two modules, one within the other, state the width of an index.

// RUN: not --crash env LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt %s
// RUN: sed 's/^ *module attributes.*/module {/' %s > %t.mlir
// RUN: berth compile %t.mlir --target thumbv7em-none-eabi --emit llvm | grep "define i32 @main(i32"

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
    func.func @main(%i: index) -> index {
      return %i : index
    }
  }
}
