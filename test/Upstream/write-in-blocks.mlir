// A loop of branches updates a tensor whose first value is read after the loop.
// Five increments give 6, and the first value is still 1: 6 * 10 + 1.

// RUN: %stock_fails 61 %s
// RUN: %returns 61 %s
// RUN: %allocates 1 %s

// The one copy keeps the first value. The loop itself works in place.
// RUN: berth compile -O1 %s | grep -c memref.copy | grep -x 1

func.func private @run(%n: index, %which: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %empty = tensor.empty() : tensor<8xi32>
  %first = linalg.fill ins(%one : i32) outs(%empty : tensor<8xi32>) -> tensor<8xi32>
  cf.switch %which : i32, [default: ^head(%first, %c0 : tensor<8xi32>, index), 9: ^never]
^never:
  return %one : i32
^head(%now: tensor<8xi32>, %i: index):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %x = tensor.extract %now[%c1] : tensor<8xi32>
  %y = arith.addi %x, %one : i32
  %then = tensor.insert %y into %now[%c1] : tensor<8xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%then, %next : tensor<8xi32>, index)
^done:
  %new = tensor.extract %now[%c1] : tensor<8xi32>
  %old = tensor.extract %first[%c1] : tensor<8xi32>
  %tens = arith.muli %new, %ten : i32
  %result = arith.addi %tens, %old : i32
  return %result : i32
}

func.func @main() -> i32 {
  %n = arith.constant 5 : index
  %which = arith.constant 7 : i32
  %result = call @run(%n, %which) : (index, i32) -> i32
  return %result : i32
}
