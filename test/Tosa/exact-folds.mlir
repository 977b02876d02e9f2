// An op that changes no value costs no loop. x + 0 changes -0, so it stays.

// RUN: berth-opt --berth-bufferize %s | FileCheck %s

// CHECK-LABEL: func @idle
// CHECK: linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: math.exp
// CHECK-NOT: linalg.generic
!t = tensor<2xf32>
func.func @idle(%x: !t) -> !t {
  %one = arith.constant dense<1.0> : !t
  %zero = arith.constant dense<0.0> : !t
  %minus_zero = arith.constant dense<-0.0> : !t
  %shift = arith.constant dense<0> : tensor<1xi8>
  %e = tosa.exp %x : (!t) -> !t
  %a = tosa.mul %one, %e, %shift : (!t, !t, tensor<1xi8>) -> !t
  %b = tosa.sub %a, %zero : (!t, !t) -> !t
  %c = tosa.add %b, %minus_zero : (!t, !t) -> !t
  %d = tosa.cast %c : (!t) -> !t
  return %d : !t
}

// CHECK-LABEL: func @plus_zero
// CHECK: arith.addf
func.func @plus_zero(%x: !t) -> !t {
  %zero = arith.constant dense<0.0> : !t
  %y = tosa.add %x, %zero : (!t, !t) -> !t
  return %y : !t
}
