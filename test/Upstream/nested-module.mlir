// A module lies beside a function, and both have a private @digit.

// RUN: berth compile %s --emit llvm | grep "define i32 @other"
// RUN: mlir-opt --convert-to-llvm %s | mlir-translate --mlir-to-llvmir | not grep "@other"
// RUN: berth run %s --check | grep -x 7

func.func private @digit() -> i32 {
  %seven = arith.constant 7 : i32
  return %seven : i32
}

module @library {
  func.func private @digit() -> i32 {
    %five = arith.constant 5 : i32
    return %five : i32
  }
  func.func @other() -> i32 {
    %x = call @digit() : () -> i32
    return %x : i32
  }
}

func.func @main() -> i32 {
  %a = call @digit() : () -> i32
  return %a : i32
}
