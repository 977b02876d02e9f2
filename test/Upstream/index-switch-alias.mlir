// What a switch yields keeps its value when its source is then written.

// RUN: %stock_fails 12 %s
// RUN: %returns 12 %s

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %ten = arith.constant 10 : i32
  %empty = tensor.empty() : tensor<4xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %other = arith.constant dense<7> : tensor<4xi32>
  %chosen, %factor = scf.index_switch %c1 -> tensor<4xi32>, i32
  case 0 {
    scf.yield %other, %two : tensor<4xi32>, i32
  }
  case 1 {
    scf.yield %ones, %ten : tensor<4xi32>, i32
  }
  default {
    scf.yield %other, %one : tensor<4xi32>, i32
  }
  %changed = tensor.insert %two into %ones[%c0] : tensor<4xi32>
  %old = tensor.extract %chosen[%c0] : tensor<4xi32>
  %new = tensor.extract %changed[%c0] : tensor<4xi32>
  %tens = arith.muli %old, %factor : i32
  %both = arith.addi %tens, %new : i32
  return %both : i32
}
