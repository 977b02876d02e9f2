// LLVM turns pow(x, 2) into a product and pow(8, x) into exp2, and both round
// otherwise than the library does. So neither fill may become a scalar.

// RUN: berth run %s --check
// RUN: berth run %s -Oz --check

!t = tensor<128x128xf32>

func.func @main(%x: !t) -> (!t, !t) {
  %two = arith.constant 2.0 : f32
  %eight = arith.constant dense<8.0> : !t
  %empty = tensor.empty() : !t
  %twos = linalg.fill ins(%two : f32) outs(%empty : !t) -> !t
  %positive = linalg.abs ins(%x : !t) outs(%empty : !t) -> !t
  %squares = linalg.powf ins(%positive, %twos : !t, !t) outs(%empty : !t) -> !t
  %powers = linalg.powf ins(%eight, %x : !t, !t) outs(%empty : !t) -> !t
  return %squares, %powers : !t, !t
}
