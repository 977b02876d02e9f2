// C = f(A, B) in one dimension, where f is a chain of 128 operations.
func.func @main(%A: memref<262144xf32>, %B: memref<262144xf32>, %C: memref<262144xf32>) {
  %half = arith.constant 0.5 : f32
  affine.for %i = 0 to 262144 {
    %a = affine.load %A[%i] : memref<262144xf32>
    %b = affine.load %B[%i] : memref<262144xf32>
    %result = affine.for %step = 0 to 64 iter_args(%value = %a) -> f32 {
      %scaled = arith.mulf %value, %half : f32
      %next = arith.addf %scaled, %b : f32
      affine.yield %next : f32
    }
    affine.store %result, %C[%i] : memref<262144xf32>
  }
  return
}
