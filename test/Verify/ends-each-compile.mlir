// A compile ends with the same check. It finds that this program frees its stack,
// and then writes nothing.

// RUN: rm -f %t
// RUN: %exits 1 berth compile %s -o %t 2>&1 | FileCheck %s
// RUN: test ! -e %t
// RUN: not berth-opt --berth-compile %s 2>&1 | FileCheck %s

// CHECK: error: {{.*}} is freed, though it is not a heap buffer

func.func @main() {
  %a = memref.alloca() : memref<4xi8>
  memref.dealloc %a : memref<4xi8>
  return
}
