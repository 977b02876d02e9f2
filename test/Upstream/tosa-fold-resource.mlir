// Stock MLIR crashes as it folds a slice of one element of a dense_resource.

// RUN: %stock_fails -7 %s "does not provide iteration"
// RUN: %returns -7 %s

func.func @main() -> i32 {
  %x = "tosa.const"() <{values = dense_resource<x> : tensor<3xi8>}> : () -> tensor<3xi8>
  %one = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.slice %x, %one, %one : (tensor<3xi8>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<1xi8>
  %c0 = arith.constant 0 : index
  %e = tensor.extract %y[%c0] : tensor<1xi8>
  %r = arith.extsi %e : i8 to i32
  return %r : i32
}
{-# dialect_resources: { builtin: { x: "0x0100000005F909" } } #-}
