// A public function takes memrefs with identity layouts, and leaves a tensor
// argument as it was even where the op could work in place.

// RUN: split-file %s %t
// RUN: berth compile %t/callee.mlir -o %t/planned.mlir
// RUN: FileCheck %s < %t/planned.mlir
// CHECK: func.func @set(%{{.*}}: memref<i32>{{( {.*})?}}) -> memref<i32>

// A caller that Berth never saw finds its 1 intact, and 50 in the result.
// RUN: grep -v '^}$' %t/planned.mlir | cat - %t/caller.mlir | %stock 51

// So does a private function that C can call.
// RUN: sed 's/func @set(.*>/func private @set(%%x: tensor<i32>) -> tensor<i32> attributes {llvm.emit_c_interface}/' \
// RUN:   %t/callee.mlir | berth compile - | grep -v '^}$' | cat - %t/caller.mlir | %stock 51

//--- callee.mlir
func.func @set(%x: tensor<i32>) -> tensor<i32> {
  %fifty = arith.constant 50 : i32
  %y = tensor.insert %fifty into %x[] : tensor<i32>
  return %y : tensor<i32>
}

//--- caller.mlir
  func.func @main() -> i32 {
    %one = arith.constant 1 : i32
    %x = memref.alloca() : memref<i32>
    memref.store %one, %x[] : memref<i32>
    %y = call @set(%x) : (memref<i32>) -> memref<i32>
    %before = memref.load %x[] : memref<i32>
    %after = memref.load %y[] : memref<i32>
    memref.dealloc %y : memref<i32>
    %sum = arith.addi %before, %after : i32
    return %sum : i32
  }
}
