// 1000 saturates to 127, which stands for (127 + 1) * 0.5. Stock MLIR takes the
// two casts to cancel.

// RUN: mlir-opt %s --lower-quant-ops -o %t.mlir
// RUN: %stock_fails 64 %t.mlir 1000
// RUN: %returns 64 %s

!q = !quant.uniform<i8:f32, 0.5:-1>
func.func @main() -> i32 {
  %x = arith.constant 1000.0 : f32
  %q = quant.qcast %x : f32 to !q
  %y = quant.dcast %q : !q to f32
  %r = arith.fptosi %y : f32 to i32
  return %r : i32
}
