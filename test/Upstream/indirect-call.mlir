// Tensors go to and come from a function that is chosen at run time. One callee
// writes to its argument and the other returns it, and neither changes the
// caller's tensor. With x = [3, 4] it returns (9 + 4) + (3 + 4), and x[0] on top.

// RUN: %stock_fails 23 %s "error:"
// RUN: %returns 23 %s

!t = tensor<2xi32>

func.func private @nine_first(%x: !t) -> !t {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %y = tensor.insert %nine into %x[%c0] : !t
  return %y : !t
}

func.func private @same(%x: !t) -> !t {
  return %x : !t
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %x = tensor.from_elements %three, %four : !t
  %nine_first = func.constant @nine_first : (!t) -> !t
  %same = func.constant @same : (!t) -> !t
  %total = scf.for %i = %c0 to %c2 step %c1 iter_args(%sum = %zero) -> i32 {
    %is_first = arith.cmpi eq, %i, %c0 : index
    %function = arith.select %is_first, %nine_first, %same : (!t) -> !t
    %y = func.call_indirect %function(%x) : (!t) -> !t
    %a = tensor.extract %y[%c0] : !t
    %b = tensor.extract %y[%c1] : !t
    %both = arith.addi %a, %b : i32
    %next = arith.addi %sum, %both : i32
    scf.yield %next : i32
  }
  %old = tensor.extract %x[%c0] : !t
  %result = arith.addi %total, %old : i32
  return %result : i32
}
