// What is fetched and written back. Each claim counts elements of 4 bytes.

// RUN: berth-opt %s --berth-stage=scratchpad=512 -o /dev/null

// The elements between those that are stored are not moved.
// RUN: %stages %s strided 512 'hits == 1' 'dma_bytes == 4 * (200 + 200)'
func.func @strided(%a: memref<400xi32>, %b: memref<600xi32>) {
  affine.for %i = 0 to 200 {
    %x = affine.load %a[399 - %i * 2] : memref<400xi32>
    affine.store %x, %b[%i * 3 + 1] : memref<600xi32>
  }
  return
}

// No extent is a multiple of a tile, and a tile takes several transfers.
// RUN: %stages %s rank3 1024 'hits == 1' 'dma_bytes == 4 * 2 * 7 * 11 * 13'
func.func @rank3(%a: memref<9x12x15xi32>, %b: memref<13x7x11xi32>) {
  affine.for %i = 0 to 7 {
    affine.for %j = 0 to 11 {
      affine.for %k = 0 to 13 {
        %x = affine.load %a[%i + 1, %j, %k + 2] : memref<9x12x15xi32>
        affine.store %x, %b[%k, %i, %j] : memref<13x7x11xi32>
      }
    }
  }
  return
}

// Four loads share a buffer with a halo, and the border of the output stays.
// RUN: %stages %s halo 1024 'hits == 1' 'dma_bytes < 4 * 2.6 * 30 * 30'
// RUN: %stages %s halo 16384 'dma_bytes == 4 * (32 * 32 + 30 * 30)'
func.func @halo(%a: memref<32x32xi32>, %b: memref<32x32xi32>) {
  affine.for %i = 1 to 31 {
    affine.for %j = 1 to 31 {
      %u = affine.load %a[%i - 1, %j] : memref<32x32xi32>
      %d = affine.load %a[%i + 1, %j] : memref<32x32xi32>
      %l = affine.load %a[%i, %j - 1] : memref<32x32xi32>
      %r = affine.load %a[%i, %j + 1] : memref<32x32xi32>
      %x = arith.addi %u, %d : i32
      %y = arith.muli %l, %r : i32
      %z = arith.subi %x, %y : i32
      affine.store %z, %b[%i, %j] : memref<32x32xi32>
    }
  }
  return
}

// A store that may not happen needs its elements fetched.
// RUN: %stages %s conditional 512 'hits == 1' 'dma_bytes == 4 * 3 * 300'
func.func @conditional(%a: memref<300xi32>, %b: memref<300xi32>) {
  affine.for %i = 0 to 300 {
    %x = affine.load %a[%i] : memref<300xi32>
    %odd = arith.trunci %x : i32 to i1
    scf.if %odd {
      affine.store %x, %b[%i] : memref<300xi32>
    }
  }
  return
}

// So do a diagonal, and a loop that may be empty: here it is.
// RUN: %stages %s sparse 4096 'hits == 1'
func.func @sparse(%n: index, %a: memref<4x4xi32>, %b: memref<20xi32>) {
  %k = arith.constant 7 : i32
  affine.for %t = 0 to 9 {
    affine.for %i = 0 to 4 {
      affine.store %k, %a[%i, %i] : memref<4x4xi32>
    }
    affine.for %i = 0 to 20 {
      affine.for %j = 4 to %n {
        affine.store %k, %b[%i] : memref<20xi32>
      }
    }
  }
  return
}

// What is set before it is summed is not fetched.
// RUN: %stages %s overwritten 1024 'hits == 1' 'dma_bytes == 4 * (40 * 30 + 40)'
func.func @overwritten(%a: memref<40x30xi32>, %sums: memref<40xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 40 {
    affine.store %zero, %sums[%i] : memref<40xi32>
    affine.for %j = 0 to 30 {
      %x = affine.load %a[%i, %j] : memref<40x30xi32>
      %s = affine.load %sums[%i] : memref<40xi32>
      %t = arith.addi %s, %x : i32
      affine.store %t, %sums[%i] : memref<40xi32>
    }
  }
  return
}

// Loops that are tiled already, with a short last tile, still write a whole box.
// RUN: %stages %s pretiled 512 'hits == 1' 'dma_bytes == 4 * 2 * 301'
func.func @pretiled(%a: memref<301xi32>, %b: memref<301xi32>) {
  affine.for %ii = 0 to 301 step 8 {
    affine.for %i = affine_map<(d) -> (d)>(%ii) to min affine_map<(d) -> (d + 8, 301)>(%ii) {
      %x = affine.load %a[%i] : memref<301xi32>
      affine.store %x, %b[%i] : memref<301xi32>
    }
  }
  return
}

// Bounds that are symbolic and triangular, over a dynamic shape.
// RUN: %stages %s triangle 256 'hits == 1'
func.func @triangle(%a: memref<?x?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %b, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<(d) -> (d + 1)>(%i) {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      %s = affine.load %b[%i] : memref<?xi32>
      %t = arith.subi %x, %s : i32
      affine.store %t, %b[%i] : memref<?xi32>
    }
  }
  return
}

// A table that is looked up is staged whole, and once.
// RUN: %stages %s gather 1024 'hits == 1' 'dma_bytes == 4 * (16 + 2 * 500)'
func.func @gather(%table: memref<16xi32>, %a: memref<500xi32>) {
  %mask = arith.constant 15 : i32
  affine.for %i = 0 to 500 {
    %x = affine.load %a[%i] : memref<500xi32>
    %low = arith.andi %x, %mask : i32
    %at = arith.index_cast %low : i32 to index
    %y = memref.load %table[%at] : memref<16xi32>
    affine.store %y, %a[%i] : memref<500xi32>
  }
  return
}

// A carried value goes from tile to tile.
// RUN: %stages %s carried 512 'hits == 1' 'dma_bytes == 4 * 1000'
func.func @carried(%a: memref<1000xi32>) -> i32 {
  %k = arith.constant 31 : i32
  %hash = affine.for %i = 0 to 1000 iter_args(%h = %k) -> i32 {
    %x = affine.load %a[%i] : memref<1000xi32>
    %m = arith.muli %h, %k : i32
    %s = arith.addi %m, %x : i32
    affine.yield %s : i32
  }
  return %hash : i32
}
