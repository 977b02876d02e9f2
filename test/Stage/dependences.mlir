// Tiles keep the order in which each element is loaded and stored.

// Row i reads the next column of row i - 1, so a row ends before the next starts.
// RUN: %stages %s skewed 512 'hits == 1'
func.func @skewed(%a: memref<40x200xi32>) {
  affine.for %i = 1 to 40 {
    affine.for %j = 1 to 199 {
      %x = affine.load %a[%i - 1, %j + 1] : memref<40x200xi32>
      %y = affine.load %a[%i, %j - 1] : memref<40x200xi32>
      %z = arith.subi %x, %y : i32
      affine.store %z, %a[%i, %j] : memref<40x200xi32>
    }
  }
  return
}

// A sum over two loops keeps every bit, though columns would move less.
// RUN: %stages %s sum 512 'hits == 1'
func.func @sum(%a: memref<60x200xf32>, %w: memref<200xf32>, %s: memref<f32>) {
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 200 {
      %x = affine.load %a[%i, %j] : memref<60x200xf32>
      %y = affine.load %w[%j] : memref<200xf32>
      %t = affine.load %s[] : memref<f32>
      %p = arith.mulf %x, %y : f32
      %u = arith.addf %t, %p : f32
      affine.store %u, %s[] : memref<f32>
    }
  }
  return
}

// The second half reads what the first has written.
// RUN: %stages %s mirrored 2048 'hits == 1'
// RUN: %stages %s mirrored 256 'hits < 1'
func.func @mirrored(%a: memref<200xi32>, %b: memref<200xi32>) {
  affine.for %i = 0 to 200 {
    %x = affine.load %a[199 - %i] : memref<200xi32>
    %y = affine.load %b[%i] : memref<200xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %a[%i] : memref<200xi32>
  }
  return
}

// The time loop cannot be tiled or split, so each sweep is staged by itself.
// RUN: %stages %s sweeps 512 'hits == 1'
func.func @sweeps(%a: memref<300xi32>, %b: memref<300xi32>) {
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to 299 {
      %x = affine.load %a[%i - 1] : memref<300xi32>
      %y = affine.load %a[%i + 1] : memref<300xi32>
      %z = arith.addi %x, %y : i32
      affine.store %z, %b[%i] : memref<300xi32>
    }
    affine.for %i = 1 to 299 {
      %x = affine.load %b[%i] : memref<300xi32>
      affine.store %x, %a[%i] : memref<300xi32>
    }
  }
  return
}
