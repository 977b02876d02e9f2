// The first result is made in the caller's buffer, through its reshape. The
// second is an argument, so it is copied. The scalar is still returned.

// RUN: %allocates 0 %s --workspace arg --results arg
// RUN: berth compile --results arg %s -o %t --json - | %plan 'result_bytes == 32'
// RUN: FileCheck %s < %t
// RUN: berth run --check %t 2>&1 | grep "result 2: "

// A donated argument is returned as it is, until a later compile is not told so.
// RUN: berth compile --results arg --donate all %s -o %t.donated
// RUN: berth compile --results arg %t.donated -o %t.again
// RUN: berth run %s > %t.want
// RUN: berth run --check %t.again | diff - %t.want
// RUN: FileCheck %s --check-prefix=AGAIN < %t.again
// AGAIN: @main({{.*}}2x2xf32> {{.*}}berth.result = 0 {{.*}}4xf32> {{.*}}berth.result = 2

// CHECK: func.func @main(%arg0: memref<4xf32>, %arg1: memref<2x2xf32> {{.*}}, %arg2: memref<4xf32> {{.*}}) -> f32
// CHECK-NOT: memref.copy {{.*}} memref<2x2xf32>

func.func @main(%x: tensor<4xf32>) -> (tensor<2x2xf32>, f32, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %a = tosa.tanh %x : (tensor<4xf32>) -> tensor<4xf32>
  %b = tosa.exp %a : (tensor<4xf32>) -> tensor<4xf32>
  %square = tensor.expand_shape %b [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %first = tensor.extract %a[%c0] : tensor<4xf32>
  return %square, %first, %x : tensor<2x2xf32>, f32, tensor<4xf32>
}
