// Six iterations add the start to itself, and it is still needed after them.

// RUN: %stock_fails 42 %s "error:"
// RUN: berth run %s --check | grep -x 42
// RUN: berth-opt --berth-compile %s | %stock 42

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  %start = tensor.splat %i7 : tensor<2xi32>
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) init (%start) -> tensor<2xi32> {
    scf.reduce(%start : tensor<2xi32>) {
    ^bb0(%a: tensor<2xi32>, %b: tensor<2xi32>):
      %both = arith.addi %a, %b : tensor<2xi32>
      scf.reduce.return %both : tensor<2xi32>
    }
  }
  %added = arith.subi %sum, %start : tensor<2xi32>
  %x = tensor.extract %added[%c1] : tensor<2xi32>
  return %x : i32
}
