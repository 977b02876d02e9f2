// An elementwise op writes over an operand that dies there.

// RUN: split-file %s %t

//--- dies.mlir
// %a and %b are each read twice, so each is stored whole, in 4096 bytes. %b takes
// the place of %a, which leaves one matrix and at most two vectors of 128 bytes.
// RUN: berth run %t/dies.mlir --check -o %t/out --json %t/json
// RUN: %plan 'arena_bytes <= 4096 + 2 * 128' 'added_work == 0' < %t/json
// RUN: FileCheck %t/dies.mlir --implicit-check-not=scf.for < %t/out
// CHECK: linalg.matmul
func.func @f(%x: tensor<32x32xf32>, %v: tensor<32xf32>) -> tensor<32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%x, %x : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %s_empty = tensor.empty() : tensor<32xf32>
  %s_zeros = linalg.fill ins(%zero : f32) outs(%s_empty : tensor<32xf32>) -> tensor<32xf32>
  %s = linalg.matvec ins(%a, %v : tensor<32x32xf32>, tensor<32xf32>)
    outs(%s_zeros : tensor<32xf32>) -> tensor<32xf32>
  %rows_empty = tensor.empty() : tensor<32x32xf32>
  %rows = linalg.broadcast ins(%s : tensor<32xf32>)
    outs(%rows_empty : tensor<32x32xf32>) dimensions = [0]
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b = linalg.div ins(%a, %rows : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %t_empty = tensor.empty() : tensor<32xf32>
  %t_zeros = linalg.fill ins(%zero : f32) outs(%t_empty : tensor<32xf32>) -> tensor<32xf32>
  %t = linalg.matvec ins(%b, %v : tensor<32x32xf32>, tensor<32xf32>)
    outs(%t_zeros : tensor<32xf32>) -> tensor<32xf32>
  %y_empty = tensor.empty() : tensor<32xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<32xf32>) -> tensor<32xf32>
  %y = linalg.matvec ins(%b, %t : tensor<32x32xf32>, tensor<32xf32>)
    outs(%y_zeros : tensor<32xf32>) -> tensor<32xf32>
  return %y : tensor<32xf32>
}

//--- read-later.mlir
// %a is still needed, so %b must not take its place.
// RUN: berth run %t/read-later.mlir --check
func.func @f(%x: tensor<32x32xf32>) -> tensor<32x32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%x, %x : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b = linalg.sub ins(%a, %x : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %y_empty = tensor.empty() : tensor<32x32xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %y = linalg.matmul ins(%b, %a : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%y_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  return %y : tensor<32x32xf32>
}

//--- read-across.mlir
// %a dies in %b, but each element is also read from the other side of the
// diagonal, when it would have been overwritten.
// RUN: berth run %t/read-across.mlir --check
func.func @f(%x: tensor<32x32xf32>, %w: tensor<32x32xf32>) -> tensor<32x32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%x, %w : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %t_empty = tensor.empty() : tensor<32x32xf32>
  %t = linalg.transpose ins(%a : tensor<32x32xf32>)
    outs(%t_empty : tensor<32x32xf32>) permutation = [1, 0]
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b = linalg.sub ins(%a, %t : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %y_empty = tensor.empty() : tensor<32x32xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %y = linalg.matmul ins(%b, %b : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%y_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  return %y : tensor<32x32xf32>
}
