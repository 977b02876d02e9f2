// TOSA's lowering tests each dynamic size for 1 at run time. That test goes
// where the sizes are equal, however differently they were computed.

// RUN: %npy write %t.npy '<i4' 2 1 2
// RUN: berth run --check %s --input %t.npy 2>&1 | grep "= 1 3 2 0"
// RUN: berth compile -O1 %s -o - 2>/dev/null | FileCheck %s
// CHECK: func.func @main
// CHECK-NOT: scf.if

func.func @main(%a: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  %less = arith.subi %n, %c1 : index
  // The sizes are n + n, and 1 + n + (n - 1).
  %first = tensor.pad %a low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<?xi32> to tensor<?xi32>
  %second = tensor.pad %a low[1] high[%less] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<?xi32> to tensor<?xi32>
  %sum = tosa.add %first, %second : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %sum : tensor<?xi32>
}
