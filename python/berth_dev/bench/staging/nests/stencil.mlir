// A five-point stencil from A to C, with a chain of 128 operations at each point.
func.func @main(%A: memref<512x512xf32>, %B: memref<512x512xf32>, %C: memref<512x512xf32>) {
  %half = arith.constant 0.5 : f32
  affine.for %i = 1 to 511 {
    affine.for %j = 1 to 511 {
      %centre = affine.load %A[%i, %j] : memref<512x512xf32>
      %up = affine.load %A[%i - 1, %j] : memref<512x512xf32>
      %down = affine.load %A[%i + 1, %j] : memref<512x512xf32>
      %left = affine.load %A[%i, %j - 1] : memref<512x512xf32>
      %right = affine.load %A[%i, %j + 1] : memref<512x512xf32>
      %vertical = arith.addf %up, %down : f32
      %horizontal = arith.addf %left, %right : f32
      %around = arith.addf %vertical, %horizontal : f32
      %result = affine.for %step = 0 to 64 iter_args(%value = %centre) -> f32 {
        %scaled = arith.mulf %value, %half : f32
        %next = arith.addf %scaled, %around : f32
        affine.yield %next : f32
      }
      affine.store %result, %C[%i, %j] : memref<512x512xf32>
    }
  }
  return
}
