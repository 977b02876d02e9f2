// What cannot become LLVM IR is an error, and writes no file.

// RUN: rm -rf %t && split-file --no-leading-lines %s %t
// DEFINE: %{fails} = %exits 1 berth compile --allow-unregistered-dialect --emit llvm -o %t/out.ll
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{fails} %t/unknown.mlir %{with} UNKNOWN
// UNKNOWN: unknown.mlir:3:3: error: 'acme.touch' cannot be lowered to LLVM; lower it first

// RUN: %{fails} %t/short.mlir %{with} SHORT
// SHORT: error: the resource 'w' has 4 bytes, but {{.*}}2xi32{{.*}} takes 8

// RUN: %{fails} %t/nibbles.mlir %{with} NIBBLES
// NIBBLES: error: the resource 'w' has 3 bytes, which are not the elements of {{.*}}2xi4{{.*}} in whole bytes each

// RUN: %{fails} %t/tf32.mlir %{with} TF32
// TF32: tf32.mlir:{{.*}} error: LLVM has no type for 'tf32'

// RUN: %{fails} %t/layout.mlir %{with} LAYOUT
// LAYOUT: layout.mlir:{{.*}} error: this memref has a layout without strides

// RUN: %{fails} %t/twins.mlir %{with} TWINS
// TWINS: twins.mlir:{{.*}} error: two modules define the public symbol 'f'

// RUN: test ! -e %t/out.ll

//--- unknown.mlir
func.func @main() {
  %a = memref.alloc() : memref<4xf32>
  "acme.touch"(%a) : (memref<4xf32>) -> ()
  return
}

//--- short.mlir
memref.global constant @w : memref<2xi32> = dense_resource<w>
{-# dialect_resources: { builtin: { w: "0x0400000005000000" } } #-}

//--- nibbles.mlir
memref.global constant @w : memref<2xi4> = dense_resource<w>
{-# dialect_resources: { builtin: { w: "0x01000000050709" } } #-}

//--- tf32.mlir
func.func @main(%x: tf32) -> tf32 {
  return %x : tf32
}

//--- layout.mlir
func.func @main(%m: memref<4xi32, affine_map<(i) -> (i floordiv 2, i mod 2)>>) {
  return
}

//--- twins.mlir
func.func @f() {
  return
}
module {
  func.func @f() {
    return
  }
}
