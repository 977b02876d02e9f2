// Only public functions are exported, so that two compiled programs can be
// linked together. A strided copy needs none of MLIR's run-time library.

// RUN: berth compile %s --emit llvm | clang -w -c -x ir - -o %t.o
// RUN: llvm-nm --extern-only %t.o | FileCheck %s --implicit-check-not={{[A-Za-z]}}

// CHECK-DAG: {{[0-9a-f]+}} T _mlir_ciface_first
// CHECK-DAG: {{[0-9a-f]+}} T _mlir_ciface_second
// CHECK-DAG: {{[0-9a-f]+}} T first
// CHECK-DAG: {{[0-9a-f]+}} T second

!even = memref<4xf32, strided<[2]>>
func.func private @gather(%from: !even, %to: memref<4xf32>) {
  memref.copy %from, %to : !even to memref<4xf32>
  return
}

func.func @first(%from: !even, %to: memref<4xf32>) {
  call @gather(%from, %to) : (!even, memref<4xf32>) -> ()
  return
}

func.func @second() {
  return
}
