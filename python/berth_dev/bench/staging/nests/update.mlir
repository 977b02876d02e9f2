// C = f(C, A): each tile of C is fetched, changed and written back.
func.func @main(%A: memref<512x512xf32>, %B: memref<512x512xf32>, %C: memref<512x512xf32>) {
  %half = arith.constant 0.5 : f32
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      %a = affine.load %A[%i, %j] : memref<512x512xf32>
      %c = affine.load %C[%i, %j] : memref<512x512xf32>
      %result = affine.for %step = 0 to 64 iter_args(%value = %c) -> f32 {
        %scaled = arith.mulf %value, %half : f32
        %next = arith.addf %scaled, %a : f32
        affine.yield %next : f32
      }
      affine.store %result, %C[%i, %j] : memref<512x512xf32>
    }
  }
  return
}
