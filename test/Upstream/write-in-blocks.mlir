// Each round inserts into the same ones, so the second reads the old 1.

// RUN: %stock_fails 1 %s
// RUN: berth run %s --check | grep -x 1
// RUN: berth-opt --berth-compile %s | %stock 1

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %ones = tensor.splat %i1 : tensor<2xi32>
  cf.br ^round(%c0 : index)
^round(%i: index):
  %changed = tensor.insert %i9 into %ones[%i] : tensor<2xi32>
  %first = tensor.extract %changed[%c0] : tensor<2xi32>
  %again = arith.cmpi eq, %i, %c0 : index
  cf.cond_br %again, ^round(%c1 : index), ^done
^done:
  return %first : i32
}
