// Stock LLVM calls routines that libgcc lacks on bare metal. Firmware/builtins.mlir
// checks the values that Berth's own give.

// RUN: mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir | llc -mtriple=thumbv6m-none-eabi | \
// RUN:   grep -E 'bl.(__aeabi_f2h|__atomic_exchange_2)' | count 2
// RUN: berth compile %s --target thumbv6m-none-eabi --emit obj -o %t.o && llvm-nm -u %t.o | count 0

func.func @f(%x: f32, %cell: memref<i16>) -> i16 {
  %half = arith.truncf %x : f32 to f16
  %bits = arith.bitcast %half : f16 to i16
  %old = memref.atomic_rmw assign %bits, %cell[] : (i16, memref<i16>) -> i16
  return %old : i16
}
