// An op on a quantized type works on the integers that store it.

// RUN: %stock_fails 20 %s
// RUN: %returns 20 %s

!q = !quant.uniform<i8:f32, 0.5:-1>
func.func @main() -> i32 {
  %stored = arith.constant dense<[90, -5]> : tensor<2xi8>
  %x = quant.scast %stored : tensor<2xi8> to tensor<2x!q>
  %low = tosa.clamp %x {min_val = -1 : i8, max_val = 20 : i8} : (tensor<2x!q>) -> tensor<2x!q>
  %y = quant.scast %low : tensor<2x!q> to tensor<2xi8>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi8>
  %r = arith.extsi %e : i8 to i32
  return %r : i32
}
