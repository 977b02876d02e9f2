// A budget that cannot be met gives status 3, the least size reached and the
// buffers that set it, and writes nothing. Each matrix takes 4096 bytes, and %a
// is multiplied by itself, so no tile of it will do.

// RUN: echo before > %t.mlir
// RUN: %exits 3 berth compile %s --budget 64 -o %t.mlir 2> %t.err
// RUN: FileCheck %s < %t.err
// RUN: test "$(cat %t.mlir)" = before
// CHECK: error: 'f' does not fit in 64 bytes: the least arena reached is {{[0-9,]+}} bytes
// CHECK-SAME: That none fits is not proven; these buffers set the size:
// CHECK: missed.mlir:{{[0-9]+}}:{{[0-9]+}}: note: {{.*}}memref<{{.*}}, {{[0-9,]+}} bytes

// The size that it names is met as a budget.
// RUN: sed -n 's/.*least arena reached is \([0-9,]*\) bytes.*/\1/p' %t.err | tr -d , > %t.least
// RUN: berth run %s --check --budget $(cat %t.least) --json %t.json
// RUN: %plan "64 < arena_bytes <= $(cat %t.least)" < %t.json

// Nothing runs either.
// RUN: %exits 3 berth run %s --budget 64 | count 0

// Without rewrites both matrices are live at once, so a byte less is proven too little.
// RUN: rm -f %t.new
// RUN: %exits 3 berth compile %s -O1 --budget 8191 -o %t.new 2>&1 | FileCheck %s --check-prefix=O1
// RUN: test ! -e %t.new
// O1: error: 'f' does not fit in 8,191 bytes: the least arena reached is 8,192 bytes
// O1-SAME: That none fits is proven at -O1, but -O2 may lower it
// O1-COUNT-2: note: {{.*}}memref<32x32xf32>{{.*}}, 4,096 bytes
// O1-NOT: note:

func.func @f(%x: tensor<32x32xf32>) -> tensor<32xf32> {
  %zero = arith.constant 0.0 : f32
  %a_empty = tensor.empty() : tensor<32x32xf32>
  %a_zeros = linalg.fill ins(%zero : f32) outs(%a_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matmul ins(%x, %x : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%a_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b_empty = tensor.empty() : tensor<32x32xf32>
  %b_zeros = linalg.fill ins(%zero : f32) outs(%b_empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %b = linalg.matmul ins(%a, %a : tensor<32x32xf32>, tensor<32x32xf32>)
    outs(%b_zeros : tensor<32x32xf32>) -> tensor<32x32xf32>
  %y_empty = tensor.empty() : tensor<32xf32>
  %y_zeros = linalg.fill ins(%zero : f32) outs(%y_empty : tensor<32xf32>) -> tensor<32xf32>
  %y = linalg.reduce { arith.addf } ins(%b : tensor<32x32xf32>)
    outs(%y_zeros : tensor<32xf32>) dimensions = [0]
  return %y : tensor<32xf32>
}
