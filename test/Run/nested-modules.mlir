// Some exporters wrap their module in another, which is no obstacle. Nor is an
// entry in one module of several.

// RUN: split-file %s %t
// RUN: berth run --check %t/wrapped.mlir | FileCheck %s
// CHECK: {{^}}9{{$}}

// RUN: berth run --check %t/several.mlir | FileCheck %s

//--- wrapped.mlir
module {
  module @model {
    func.func @main() -> i32 {
      %three = arith.constant dense<3> : tensor<i32>
      %square = arith.muli %three, %three : tensor<i32>
      %result = tensor.extract %square[] : tensor<i32>
      return %result : i32
    }
  }
}

//--- several.mlir
module @first {
  func.func @main() -> i32 {
    %nine = arith.constant 9 : i32
    return %nine : i32
  }
}
module @second {
}
