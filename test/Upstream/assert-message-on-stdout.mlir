// Stock lowering prints the message of a failed assertion to standard output,
// which `abort` does not flush.

// RUN: ulimit -c 0
// RUN: mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir | clang -Wno-override-module -x ir - -o %t
// RUN: %exits 134 %t 2>&1 | not grep sure

// DEFINE: %{stops} = %exits 134 %t 2>&1 > /dev/null | grep -x '100% sure'
// RUN: berth compile %s --emit llvm | clang -Wno-override-module -x ir - -o %t && %{stops}
// RUN: berth compile %s --emit obj --workspace heap -o %t.o && clang %t.o -o %t && %{stops}
// RUN: %exits 1 berth run %s 2>&1 > /dev/null | grep -x '100% sure'

// The program may have a `write` of its own, or declare the library's otherwise.
// RUN: (cat %s; echo 'func.func @write() { return }') | berth compile - --emit llvm | \
// RUN:   clang -Wno-override-module -x ir - -o %t && %{stops}
// RUN: (cat %s; echo 'llvm.func @write(i64, !llvm.ptr, i32)') | berth compile - --emit llvm | \
// RUN:   clang -Wno-override-module -x ir - -o %t && %{stops}

// On bare metal it traps.
// RUN: berth compile %s --target thumbv7m-none-eabi --emit obj -o %t.o && llvm-nm -u %t.o | count 0
// RUN: llvm-objdump -d %t.o | grep -E 'trap|udf'

func.func @main() -> i32 {
  %no = arith.constant false
  cf.assert %no, "100% sure"
  %zero = arith.constant 0 : i32
  return %zero : i32
}
