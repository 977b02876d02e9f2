// A 32-bit target has 32-bit indices, in the code and in the plan.

// RUN: berth compile %s --entry gather --target riscv32-none-elf -O1 --emit llvm --json %t.json | \
// RUN:   not grep -E '(add|mul|icmp [a-z]+|phi)( nuw)?( nsw)? i64'
// RUN: %plan < %t.json 'places.bytes == 4 * 100'
// RUN: berth compile %s --entry gather --target aarch64-linux-gnu -O1 --emit obj -o %t.o --json - | \
// RUN:   %plan 'places.bytes == 8 * 100'
// RUN: llvm-readelf -h %t.o | grep AArch64

// A planned program keeps its target, and does not run here.
// RUN: berth compile %s --entry gather --target thumbv6m-none-eabi -o %t.mlir
// RUN: berth compile %t.mlir --entry gather --emit obj -o %t.o
// RUN: llvm-readelf -h %t.o | grep 'Machine: *ARM'
// RUN: %exits 1 berth run %t.mlir --entry gather 2>&1 | grep 'planned for a target with 32-bit pointers'
func.func @gather(%x: memref<100xf32>, %y: memref<100xf32>) {
  %places = memref.alloc() : memref<100xindex> loc("places")
  affine.for %i = 0 to 100 {
    affine.store %i, %places[99 - %i] : memref<100xindex>
  }
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %four = vector.transfer_read %x[%c0], %pad : memref<100xf32>, vector<4xf32>
  %sum = vector.reduction <add>, %four : vector<4xf32> into f32
  affine.for %i = 0 to 100 {
    %at = affine.load %places[%i] : memref<100xindex>
    memref.store %sum, %y[%at] : memref<100xf32>
  }
  return
}

// RUN: echo 'func.func @f(%m: memref<2147483648xi8>) { return }' | \
// RUN:   %exits 1 berth compile - --target armv7-none-eabi 2>&1 | grep 'passes the limit of a 32-bit target'
// RUN: echo 'func.func @f() -> index { %c = arith.constant 4294967296 : index return %c : index }' | \
// RUN:   %exits 1 berth compile - --target armv7-none-eabi --emit llvm 2>&1 | grep 'does not fit a 32-bit'

// RUN: %exits 2 berth compile %s --target z80 2>&1 | grep 'knows no target'
// RUN: %exits 2 berth compile %s --target powerpc-linux-gnu 2>&1 | grep 'not a little-endian CPU'
// RUN: %exits 2 berth compile %s --emit llvm --cpu m4 2>&1 | grep "'m4' is no CPU"
// RUN: %exits 2 berth compile %s --header %t.h 2>&1 | grep "need '--emit obj'"
// RUN: %exits 2 berth compile %s --emit llvm --section .fast
// RUN: %exits 2 berth compile %s --emit llvm --section 1=.fast --workspace 1=arg 2>&1 | grep 'only a static arena'
// RUN: %exits 2 berth compile %s --emit llvm --section 1=.fast --target arm64-apple-macos 2>&1 | grep SEGMENT

// RUN: %exits 2 berth compile %s --target x86_64-none-goff 2>&1 | grep 'writes no objects'
// RUN: %exits 2 berth compile %s --emit llvm --target riscv32 --cpu sifive-u74 2>&1 | grep 'not as wide'
// RUN: %exits 2 berth compile %s --target thumbv6m-none-eabihf 2>&1 | grep 'this CPU lacks'
// RUN: %exits 1 berth compile %s --entry gather --target wasm32 --scratchpad 1KiB --emit llvm 2>&1 | \
// RUN:   grep 'only one memory space'
// RUN: echo 'memref.global @g : memref<2xindex> = dense<[1, 3000000000]>' | \
// RUN:   %exits 1 berth compile - --target i686-linux-gnu 2>&1 | grep 'index 3000000000 does not fit'

// Floats are passed as a C compiler passes them, and a nested module is no obstacle.
// RUN: echo 'module { module { func.func @f(%x: f32) -> f32 { return %x : f32 } } }' > %t.mlir
// RUN: berth compile %t.mlir --target thumbv7em-none-eabihf --emit obj -o %t.o --header %t.h
// RUN: llvm-objdump -d --mattr=+vfp4 %t.o | grep 'vstr.*s0'
// RUN: berth compile %t.mlir --target riscv64-linux-gnu --emit obj -o %t.o
// RUN: llvm-readelf -h %t.o | grep 'double-float ABI'
// RUN: berth compile %t.mlir --target riscv32-none-elf --cpu sifive-e76 --emit obj -o %t.o
// RUN: llvm-readelf -h %t.o | grep 'single-float ABI'

// What plain C cannot take is an error only if the header is wanted.
// RUN: %exits 1 berth compile %s --entry unranked --emit obj -o %t.o --header %t.h 2>&1 | \
// RUN:   grep "error: 'unranked' has no entry point in plain C: input0"
// RUN: berth compile %s --entry unranked --emit obj -o %t.o 2>&1 | grep 'remark: .* no entry point'
func.func @unranked(%x: memref<*xf32>) {
  return
}

// RUN: echo 'func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> { return %x : tensor<2xi8> }' | \
// RUN:   %exits 1 berth compile - --results heap --emit llvm --header %t.h 2>&1 | grep 'give --results arg'
// RUN: echo 'func.func @main() { return } func.func @main_run() { return }' | \
// RUN:   %exits 1 berth compile - --emit llvm --header %t.h 2>&1 | grep "has a symbol 'main_run'"

// A recursion has no bound on its stack, and its buffers are on the heap.
// RUN: berth compile %S/Inputs/recursive.mlir --emit obj -o %t.o --header %t.h 2>&1 | FileCheck %s
// RUN: not grep STACK_BYTES %t.h
// CHECK: warning: the object needs malloc
// CHECK: stack unbounded
