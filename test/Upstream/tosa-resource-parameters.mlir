// Stock MLIR cannot read a parameter that is a dense_resource.

// RUN: split-file %s %t
// RUN: env LLVM_DISABLE_SYMBOLIZATION=1 not --crash mlir-opt %t/verifier.mlir
// RUN: berth run %t/verifier.mlir --check | grep -x -- -3
// RUN: %stock_fails 15 %t/multipliers.mlir
// RUN: berth run %t/multipliers.mlir --check | grep -x -- 15

//--- verifier.mlir
func.func @main() -> i32 {
  %x = arith.constant dense<[5, 6]> : tensor<2xi8>
  %zero = "tosa.const"() <{values = dense_resource<zero> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.negate %x, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<2xi8>
  %r = arith.extsi %e : i8 to i32
  return %r : i32
}
{-# dialect_resources: { builtin: { zero: "0x0100000001" } } #-}

//--- multipliers.mlir
// The second channel is 20 * 3 / 4.
func.func @main() -> i32 {
  %x = arith.constant dense<[10, 20]> : tensor<2xi32>
  %by = "tosa.const"() <{values = dense_resource<by> : tensor<2xi32>}> : () -> tensor<2xi32>
  %shift = arith.constant dense<[6, 6]> : tensor<2xi8>
  %zero = arith.constant dense<0> : tensor<1xi32>
  %y = tosa.rescale %x, %by, %shift, %zero, %zero
      {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true,
       input_unsigned = false, output_unsigned = false}
      : (tensor<2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %c1 = arith.constant 1 : index
  %e = tensor.extract %y[%c1] : tensor<2xi32>
  return %e : i32
}
{-# dialect_resources: { builtin: { by: "0x040000001000000030000000" } } #-}
