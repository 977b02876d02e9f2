// A region may have several yields, or none.

// RUN: %stock_fails 1361 %s "error:"
// RUN: %returns 1361 %s

!t = tensor<2xi32>

func.func private @first_or_doubled(%x: !t, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %y = scf.execute_region -> !t {
    cf.cond_br %c, ^same, ^doubled
  ^same:
    scf.yield %x : !t
  ^doubled:
    %sum = linalg.add ins(%x, %x : !t, !t) outs(%x : !t) -> !t
    scf.yield %sum : !t
  }
  %new = tensor.extract %y[%c0] : !t
  %old = tensor.extract %x[%c0] : !t
  %total = arith.addi %new, %old : i32
  return %total : i32
}

func.func private @hangs_unless(%x: !t, %c: i1) -> i32 {
  %c1 = arith.constant 1 : index
  %squares = arith.muli %x, %x : !t
  scf.if %c {
  } else {
    scf.execute_region {
      cf.br ^again
    ^again:
      cf.br ^again
    }
  }
  %last = tensor.extract %squares[%c1] : !t
  return %last : i32
}

// 2 * 200 + 3 * 200 + 19 * 19
func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %x = arith.constant dense<[200, 19]> : !t
  %a = call @first_or_doubled(%x, %true) : (!t, i1) -> i32
  %b = call @first_or_doubled(%x, %false) : (!t, i1) -> i32
  %c = call @hangs_unless(%x, %true) : (!t, i1) -> i32
  %ab = arith.addi %a, %b : i32
  %abc = arith.addi %ab, %c : i32
  return %abc : i32
}
