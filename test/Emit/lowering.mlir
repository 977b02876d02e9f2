// The lowering takes affine, vector, math and complex ops. |3 + 4i| is 5, which
// fills 8 elements; the square root of 5 * (5 + their sum) is 15.

// RUN: berth run --check %s | FileCheck %s
// RUN: berth-opt --berth-compile --berth-lower-to-llvm %s | mlir-runner --entry-point-result=i32 | FileCheck %s
// CHECK: {{^}}15{{$}}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %five = complex.abs %z : complex<f32>
  %a = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    affine.store %five, %a[%i] : memref<8xf32>
  }
  %lanes = vector.transfer_read %a[%c0], %five : memref<8xf32>, vector<8xf32>
  %sum = vector.reduction <add>, %lanes, %five : vector<8xf32> into f32
  %product = arith.mulf %sum, %five : f32
  %root = math.sqrt %product : f32
  %result = arith.fptosi %root : f32 to i32
  return %result : i32
}
