// Some exporters wrap their module in another, which is no obstacle. An entry
// in one module of several is.

// RUN: split-file %s %t
// RUN: berth run --check %t/wrapped.mlir | FileCheck %s
// CHECK: {{^}}9{{$}}

// RUN: %exits 1 berth run %t/several.mlir 2>&1 | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: error: {{.*}}module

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
  func.func @main() {
    return
  }
}
module @second {
}
