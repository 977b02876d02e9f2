// A program that compiles may still be one that Berth cannot call.

// RUN: split-file %s %t
// DEFINE: %{refuses} = %exits 1 berth run --fake-weights
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

//--- argument.mlir
// RUN: %{refuses} %t/argument.mlir %{with} ARGUMENT
// ARGUMENT: error: no .npy array can stand for argument 1, of type {{.*}}!llvm.ptr{{.*}}; run a function that calls
func.func @main(%n: i32, %pointer: !llvm.ptr) {
  return
}

//--- result.mlir
// RUN: %{refuses} %t/result.mlir %{with} RESULT
// RESULT: error: no .npy array can stand for result 0
func.func @main() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  return %null : !llvm.ptr
}

//--- huge.mlir
// RUN: %{refuses} %t/huge.mlir %{with} HUGE
// HUGE: error: argument 0 is too large to make
func.func @main(%x: memref<1073741824x536870912xi8>) {
  return
}

//--- weight.mlir
// RUN: %{refuses} %t/weight.mlir %{with} WEIGHT
// WEIGHT: error: cannot make up a weight of {{.*}}4xf80{{.*}}; give it its data
func.func @main() -> tensor<4xf80> {
  %w = arith.constant dense_resource<w> : tensor<4xf80>
  return %w : tensor<4xf80>
}

//--- external.mlir
// RUN: %{refuses} %t/external.mlir %{with} EXTERNAL
// EXTERNAL: error: cannot run this program: {{.*}}defined_nowhere
func.func private @defined_nowhere()
func.func @main() {
  call @defined_nowhere() : () -> ()
  return
}
