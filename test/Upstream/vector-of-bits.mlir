// Vectors of `i1`, `i4` and `i24` are read from and written to arrays, by each kind
// of access.

// RUN: %stock_fails 1397524 %s
// RUN: %returns 1397524 %s

memref.global @nibbles : memref<2x4xi4> = dense<[[1, 2, 3, 4], [5, 6, 7, 0]]>
memref.global @words : memref<4xi24> = dense<[1, 2, 3, 4]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %no = arith.constant false
  %flags = arith.constant dense<[true, false, true, true]> : tensor<4xi1>
  %mask = vector.transfer_read %flags[%c0], %no : tensor<4xi1>, vector<4xi1>
  %flag = vector.extract %mask[3] : i1 from vector<4xi1>
  %a = arith.extui %flag : i1 to i32

  // Transposed, and past the end: [[3, 7], [4, 0], [9, 9]].
  %nibbles = memref.get_global @nibbles : memref<2x4xi4>
  %nine = arith.constant 9 : i4
  %block = vector.transfer_read %nibbles[%c0, %c2], %nine {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<2x4xi4>, vector<3x2xi4>
  %wide = arith.extui %block : vector<3x2xi4> to vector<3x2xi32>
  %b = vector.extract %wide[0, 0] : i32 from vector<3x2xi32>
  %c = vector.extract %wide[2, 1] : i32 from vector<3x2xi32>

  // [5, 9, 7, 0] is compressed to [5, 7, 0] in the first row.
  %nines = vector.broadcast %nine : i4 to vector<4xi4>
  %row = vector.maskedload %nibbles[%c1, %c0], %mask, %nines
    : memref<2x4xi4>, vector<4xi1>, vector<4xi4> into vector<4xi4>
  vector.compressstore %nibbles[%c0, %c0], %mask, %row : memref<2x4xi4>, vector<4xi1>, vector<4xi4>
  %second = memref.load %nibbles[%c0, %c1] : memref<2x4xi4>
  %d = arith.extui %second : i4 to i32

  // [1, 5, 2, 3] is stored, and its middle moves up: [1, 5, 5, 2].
  %words = memref.get_global @words : memref<4xi24>
  %fives = arith.constant dense<5> : vector<4xi24>
  %spread = vector.expandload %words[%c0], %mask, %fives : memref<4xi24>, vector<4xi1>, vector<4xi24> into vector<4xi24>
  vector.store %spread, %words[%c0] : memref<4xi24>, vector<4xi24>
  %middle = affine.vector_load %words[1] : memref<4xi24>, vector<2xi24>
  affine.vector_store %middle, %words[2] : memref<4xi24>, vector<2xi24>
  %third = memref.load %words[%c2] : memref<4xi24>
  %fourth = memref.load %words[%c3] : memref<4xi24>
  %e = arith.extui %third : i24 to i32
  %f = arith.extui %fourth : i24 to i32

  %offsets = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %reversed = vector.gather %nibbles[%c0, %c0] [%offsets], %mask, %nines
    : memref<2x4xi4>, vector<4xi32>, vector<4xi1>, vector<4xi4> into vector<4xi4>
  %last = vector.extract %reversed[0] : i4 from vector<4xi4>
  %g = arith.extui %last : i4 to i32
  %digits = vector.from_elements %a, %b, %c, %d, %e, %f, %g : vector<7xi32>
  %places = arith.constant dense<[1000000, 100000, 10000, 1000, 100, 10, 1]> : vector<7xi32>
  %terms = arith.muli %digits, %places : vector<7xi32>
  %number = vector.reduction <add>, %terms : vector<7xi32> into i32
  return %number : i32
}
