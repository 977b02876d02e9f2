// After CSE, layers share one tensor.empty and one fill. Each layer fills its own
// buffer, so only its operand and its output are live: two matrices of 4096
// bytes, where keeping the zeros would make three.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes + result_bytes <= 2 * 4096' < %t.json
// RUN: FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=linalg.copy < %t.mlir
// CHECK: linalg.fill
// CHECK: linalg.matmul
// CHECK: linalg.fill
// CHECK: linalg.matmul

!matrix = tensor<32x32xf32>

func.func @f(%x: !matrix) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %a = linalg.matmul ins(%x, %x : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %b = linalg.sub ins(%a, %x : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  %c = linalg.matmul ins(%b, %b : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %d = linalg.sqrt ins(%c : !matrix) outs(%empty : !matrix) -> !matrix
  %e = linalg.matmul ins(%d, %d : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %y = linalg.matmul ins(%e, %e : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  return %y : !matrix
}
