// How little is moved. Each claim counts elements of 4 bytes.

// Within twice the bound of 2n^3 / sqrt(M) words.
// RUN: %stages %s matmul 4096 'hits == 1' 'dma_bytes <= 4 * 2 * 2 * 96**3 / 32'
func.func @matmul(%a: memref<96x96xf32>, %b: memref<96x96xf32>, %c: memref<96x96xf32>) {
  linalg.matmul ins(%a, %b : memref<96x96xf32>, memref<96x96xf32>) outs(%c : memref<96x96xf32>)
  return
}

// The same, once its loops are split.
// RUN: %stages %s imperfect 4096 'hits == 1' 'dma_bytes <= 4 * 2 * 2 * 96**3 / 32'
func.func @imperfect(%a: memref<96x96xf32>, %b: memref<96x96xf32>, %c: memref<96x96xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 96 {
      affine.store %zero, %c[%i, %j] : memref<96x96xf32>
      affine.for %k = 0 to 96 {
        %x = affine.load %a[%i, %k] : memref<96x96xf32>
        %y = affine.load %b[%k, %j] : memref<96x96xf32>
        %s = affine.load %c[%i, %j] : memref<96x96xf32>
        %p = arith.mulf %x, %y : f32
        %t = arith.addf %s, %p : f32
        affine.store %t, %c[%i, %j] : memref<96x96xf32>
      }
    }
  }
  return
}

// And with each sum carried by its loop.
// RUN: %stages %s carried 4096 'hits == 1' 'dma_bytes <= 4 * 2 * 2 * 96**3 / 32'
func.func @carried(%a: memref<96x96xf32>, %b: memref<96x96xf32>, %c: memref<96x96xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 96 {
      %sum = affine.for %k = 0 to 96 iter_args(%s = %zero) -> f32 {
        %x = affine.load %a[%i, %k] : memref<96x96xf32>
        %y = affine.load %b[%k, %j] : memref<96x96xf32>
        %p = arith.mulf %x, %y : f32
        %t = arith.addf %s, %p : f32
        affine.yield %t : f32
      }
      affine.store %sum, %c[%i, %j] : memref<96x96xf32>
    }
  }
  return
}

// The vector does not change, and is fetched once.
// RUN: %stages %s hoisted 1024 'dma_bytes == 4 * (50 * 40 + 40 + 2 * 50)'
func.func @hoisted(%a: memref<50x40xi32>, %x: memref<40xi32>, %y: memref<50xi32>) {
  linalg.matvec ins(%a, %x : memref<50x40xi32>, memref<40xi32>) outs(%y : memref<50xi32>)
  return
}

// %b stays from one nest to the next if it fits, and is then never fetched.
// RUN: %stages %s resident 1024 'dma_bytes == 4 * 3 * 160'
// RUN: %stages %s resident 512 'dma_bytes == 4 * 4 * 160'
func.func @resident(%a: memref<160xi32>, %b: memref<160xi32>, %c: memref<160xi32>) {
  affine.for %i = 0 to 160 {
    %x = affine.load %a[%i] : memref<160xi32>
    affine.store %x, %b[%i] : memref<160xi32>
  }
  affine.for %i = 0 to 160 {
    %x = affine.load %b[159 - %i] : memref<160xi32>
    affine.store %x, %c[%i] : memref<160xi32>
  }
  return
}

// A temporary that only the nests use never leaves the scratchpad.
// RUN: %stages %s temporary 1024 'dma_bytes == 4 * 2 * 160'
func.func @temporary(%a: memref<160xi32>, %c: memref<160xi32>) {
  %b = memref.alloc() : memref<160xi32>
  affine.for %i = 0 to 160 {
    %x = affine.load %a[%i] : memref<160xi32>
    affine.store %x, %b[%i] : memref<160xi32>
  }
  affine.for %i = 0 to 160 {
    %x = affine.load %b[159 - %i] : memref<160xi32>
    affine.store %x, %c[%i] : memref<160xi32>
  }
  return
}
