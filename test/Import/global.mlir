// A global becomes a constant under a name that is free. It takes the shape and
// the signedness of its type, and is never freed. It returns 3 + 200 + 9.

// RUN: %returns 212 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl. --implicit-check-not=dealloc
// CHECK-DAG: memref.global "private" constant @main_0 : memref<2x2xi32> = dense<{{\[\[}}1, 2], [3, 4]]> {alignment = 256 : i64}
// CHECK-DAG: memref.global "private" constant @byte : memref<i8> = dense<-56>
// CHECK-DAG: memref.global "private" constant @blob : memref<2xi32> = dense_resource<pair>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = "krnl.global"() <{alignment = 256, name = "main", shape = [2, 2], value = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> memref<2x2xi32>
  %byte = "krnl.global"() {name = "byte", shape = [], value = dense<200> : tensor<ui8>} : () -> memref<i8>
  %blob = "krnl.global"() <{name = "blob", shape = [2], value = dense_resource<pair> : tensor<2xi32>}> : () -> memref<2xi32>
  %a = memref.load %flat[%c1, %c0] : memref<2x2xi32>
  %narrow = memref.load %byte[] : memref<i8>
  %b = arith.extui %narrow : i8 to i32
  %c = memref.load %blob[%c1] : memref<2xi32>
  memref.dealloc %flat : memref<2x2xi32>
  %ab = arith.addi %a, %b : i32
  %result = arith.addi %ab, %c : i32
  return %result : i32
}

{-# dialect_resources: { builtin: { pair: "0x040000000800000009000000" } } #-}
