// Stock lowering crashes on these ops, or leaves them. The rows of 'a' are 0 1,
// 2 3 and 4 5; the first two sum to 6, and 'empty' has 3 rows.

// RUN: berth run --check %s | grep -x 9

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i32
  %flat = memref.alloc(%c6) : memref<?xi32>
  affine.for %i = 0 to 6 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %flat[%i] : memref<?xi32>
  }
  %a = memref.expand_shape %flat [[0, 1]] output_shape [%c3, %c2] : memref<?xi32> into memref<?x?xi32>
  %mask = vector.create_mask %c2, %c2 : vector<3x2xi1>
  %lanes = vector.mask %mask {
    vector.transfer_read %a[%c0, %c0], %zero : memref<?x?xi32>, vector<3x2xi32>
  } : vector<3x2xi1> -> vector<3x2xi32>

  %none = memref.alloc(%c0) : memref<?xi32>
  %empty = memref.expand_shape %none [[0, 1]] output_shape [%c3, 0] : memref<?xi32> into memref<?x0xi32>
  %rows = memref.dim %empty, %c0 : memref<?x0xi32>
  %start = arith.index_cast %rows : index to i32
  %sum = vector.multi_reduction <add>, %lanes, %start [0, 1] : vector<3x2xi32> to i32
  return %sum : i32
}
