// C = A B, where each sum is carried by its loop and stored once.
func.func @main(%A: memref<512x512xf32>, %B: memref<512x512xf32>, %C: memref<512x512xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      %total = affine.for %k = 0 to 512 iter_args(%partial = %zero) -> f32 {
        %a = affine.load %A[%i, %k] : memref<512x512xf32>
        %b = affine.load %B[%k, %j] : memref<512x512xf32>
        %product = arith.mulf %a, %b : f32
        %sum = arith.addf %partial, %product : f32
        affine.yield %sum : f32
      }
      affine.store %total, %C[%i, %j] : memref<512x512xf32>
    }
  }
  return
}
