// Stock lowering promises the alignment of a memref's elements for the address
// of its descriptor.

// RUN: mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir | grep '@_mlir_ciface_f(ptr align 64'
// RUN: berth compile %s --emit llvm | grep '@_mlir_ciface_f(ptr %%0)'

func.func @f(%m: memref<4xf32> {llvm.align = 64 : i64}) attributes {llvm.emit_c_interface} {
  return
}
