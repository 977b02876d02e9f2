// Stock LLVM calls functions of C23 on bare metal. Firmware/builtins.mlir checks
// the values that Berth gives without them.

// RUN: mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir | llc -mtriple=thumbv6m-none-eabi | \
// RUN:   grep -oE 'bl.(roundevenf|fmaximumf)' | sort -u | count 2
// RUN: berth compile %s --target thumbv6m-none-eabi --emit obj -o %t.o
// RUN: llvm-nm -u -j %t.o | grep -v __aeabi_fcmp | diff - <(echo rintf)

func.func @f(%x: f32, %v: vector<2xf32>) -> f32 {
  %whole = math.roundeven %x : f32
  %r = vector.reduction <maximumf>, %v, %whole : vector<2xf32> into f32
  return %r : f32
}
