// Slices drop the third dimension and keep the first, which both have size 1 and a
// dynamic stride.

// RUN: %stock_fails 26489 %s
// RUN: %returns 26489 %s

!whole = tensor<1x?x2x?xi32>
!part = tensor<1x?x?xi32>

func.func private @swap_heads(%t: !whole, %n: index, %w: index) -> (!whole, index) {
  %c1 = arith.constant 1 : index
  %first = tensor.extract_slice %t[0, 0, 0, 0] [1, %n, 1, %w] [1, 1, 1, 1] : !whole to !part
  %second = tensor.extract_slice %t[0, 0, 1, 0] [1, %n, 1, %w] [1, 1, 1, 1] : !whole to !part
  %twice = arith.addi %second, %second : !part
  %half = tensor.insert_slice %twice into %t[0, 0, 0, 0] [1, %n, 1, %w] [1, 1, 1, 1] : !part into !whole
  %both = scf.forall (%i) in (1) shared_outs(%out = %half) -> !whole {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %first into %out[0, 0, 1, 0] [1, %n, 1, %w] [1, 1, 1, 1] : !part into !whole
    }
  }
  %rows = tensor.dim %first, %c1 : !part
  return %both, %rows : !whole, index
}

// The strides are static here, and the steps change them.
memref.global @m : memref<2x3x2xi32> = dense<[[[0, 0], [0, 0], [0, 0]], [[0, 8], [0, 0], [0, 9]]]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = arith.constant dense<[[[[0, 0], [0, 0]], [[0, 4], [0, 3]]]]> : tensor<1x2x2x2xi32>
  %t = tensor.cast %x : tensor<1x2x2x2xi32> to !whole
  %u, %rows = call @swap_heads(%t, %c2, %c2) : (!whole, index, index) -> (!whole, index)
  %a = arith.index_cast %rows : index to i32
  %b = tensor.extract %u[%c0, %c1, %c0, %c1] : !whole
  %c = tensor.extract %u[%c0, %c1, %c1, %c1] : !whole
  %m = memref.get_global @m : memref<2x3x2xi32>
  %view = memref.subview %m[1, 0, 1] [1, 2, 1] [1, 2, 1]
    : memref<2x3x2xi32> to memref<1x2xi32, strided<[6, 4], offset: 7>>
  %d = memref.load %view[%c0, %c0] : memref<1x2xi32, strided<[6, 4], offset: 7>>
  %e = memref.load %view[%c0, %c1] : memref<1x2xi32, strided<[6, 4], offset: 7>>
  %digits = vector.from_elements %a, %b, %c, %d, %e : vector<5xi32>
  %places = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
  %terms = arith.muli %digits, %places : vector<5xi32>
  %number = vector.reduction <add>, %terms : vector<5xi32> into i32
  return %number : i32
}
