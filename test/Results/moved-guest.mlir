// 'b' is live with the result, so it is in the arena. Moving it onto the result
// is found by the verifier from the text, and by the checked run from the values.

// RUN: berth-opt --berth-place=reuse-results %s -o %t
// RUN: berth run --check %t
// RUN: sed -E '/"b"/s/view %%alloc\[/view %%alloc_0[/; /"b"/s/: memref<64xi8>/: memref<128xi8>/' %t > %t.moved
// RUN: %exits 1 berth verify %t.moved 2>&1 | FileCheck %s
// RUN: %exits 1 berth run --check %t.moved 2>&1 | FileCheck %s --check-prefixes=CHECK,RAN
// CHECK: error: buffer 'out' (bytes 0 to 128) overlaps buffer 'b' (bytes 0 to 64) while both are live

// RUN: berth-opt --berth-place='reuse-results results=arg' %s -o %t.arg
// RUN: berth run --check %t.arg
// RUN: sed -E '/"b"/s/memref.view .*\[\] (.*): memref<64xi8>/memref.reinterpret_cast %%arg0 to offset: [0], sizes: [16], strides: [1] \1: memref<32xi32>/' %t.arg > %t.arg.moved
// RUN: %exits 1 berth verify %t.arg.moved 2>&1 | FileCheck %s --check-prefix=ARG
// RUN: %exits 1 berth run --check %t.arg.moved 2>&1 | FileCheck %s --check-prefixes=ARG,RAN
// ARG: error: result 0 (bytes 0 to 128) overlaps buffer 'b' (bytes 0 to 64) while both are live

// RAN: error: result 0 differs from the unplanned program's

func.func @f() -> memref<32xi32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<32xi32> loc("a")
  %b = memref.alloc() : memref<16xi32> loc("b")
  %out = memref.alloc() : memref<32xi32> loc("out")
  linalg.fill ins(%one : i32) outs(%a : memref<32xi32>)
  %early = memref.load %a[%c0] : memref<32xi32>
  linalg.fill ins(%early : i32) outs(%b : memref<16xi32>)
  linalg.fill ins(%two : i32) outs(%out : memref<32xi32>)
  %first = memref.load %b[%c0] : memref<16xi32>
  memref.store %first, %out[%c0] : memref<32xi32>
  return %out : memref<32xi32>
}
