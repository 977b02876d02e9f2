// A broadcast bias that starts several sums is rematerialized for each. Two matrices
// of 4096 bytes are then live at once, and not three.

// RUN: berth run %s --check -o %t.mlir --json %t.json
// RUN: %plan 'arena_bytes + result_bytes <= 2 * 4096' < %t.json

!matrix = tensor<32x32xf32>

func.func @f(%x: !matrix, %bias: tensor<32xf32>) -> !matrix {
  %empty = tensor.empty() : !matrix
  %rows = linalg.broadcast ins(%bias : tensor<32xf32>) outs(%empty : !matrix) dimensions = [0]
  %a = linalg.matmul ins(%x, %x : !matrix, !matrix) outs(%rows : !matrix) -> !matrix
  %b = linalg.matmul ins(%a, %a : !matrix, !matrix) outs(%rows : !matrix) -> !matrix
  %y = linalg.matmul ins(%b, %b : !matrix, !matrix) outs(%rows : !matrix) -> !matrix
  return %y : !matrix
}
