// The exponent of a float, through integers with and without signs.

// RUN: %stock_fails 11 %s "error:"
// RUN: berth run %s --check | grep -x 11
// RUN: berth-opt --berth-compile %s | %stock 11

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i23 = arith.constant 23 : i32
  %floats = arith.constant dense<[1.0, 0x05800000]> : tensor<2xf32>
  %unsigned = tensor.bitcast %floats : tensor<2xf32> to tensor<?xui32>
  %signed = tensor.bitcast %unsigned : tensor<?xui32> to tensor<?xsi32>
  %plain = tensor.bitcast %signed : tensor<?xsi32> to tensor<2xi32>
  %bits = tensor.extract %plain[%c1] : tensor<2xi32>
  %exponent = arith.shrui %bits, %i23 : i32
  return %exponent : i32
}
