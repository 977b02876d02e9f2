// `genericAdjoint` adds into its outputs what its `addTo` is given.

// RUN: %prints %s -O0 -O2 stock

#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#column = affine_map<(i, j) -> (j)>
#scalar = affine_map<(i) -> ()>

memref.global "private" constant @six : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %hundred = arith.constant 100 : i32
  %x = memref.get_global @six : memref<2x3xi32>

  // Two reductions, of integers and of floats. The body has no arguments for them.
  // PRINTS: 115
  // PRINTS: 9
  %rows = memref.alloc() : memref<2xi32>
  %columns = memref.alloc() : memref<3xf32>
  linalg.fill ins(%hundred : i32) outs(%rows : memref<2xi32>)
  "enzyme.fill_zero"(%columns) : (memref<3xf32>) -> ()
  "enzyme.genericAdjoint"(%x, %rows, %columns) <{indexing_maps = [#ij, #row, #column],
      iterator_types = ["reduction", "reduction"], operandSegmentSizes = array<i32: 1, 2>}> ({
  ^bb0(%v: i32):
    %f = arith.sitofp %v : i32 to f32
    "enzyme.addTo"(%v, %f) : (i32, f32) -> ()
  }) : (memref<2x3xi32>, memref<2xi32>, memref<3xf32>) -> ()
  %row = affine.load %rows[1] : memref<2xi32>
  %column = affine.load %columns[2] : memref<3xf32>
  %same = "enzyme.ignore_derivatives"(%column) : (f32) -> f32
  %whole = arith.fptosi %same : f32 to i32
  vector.print %row : i32
  vector.print %whole : i32

  // A scalar input, and a body that reads its output: 115 + 115 * 100.
  // PRINTS: 11615
  "enzyme.genericAdjoint"(%hundred, %rows) ({
  ^bb0(%v: i32, %old: i32):
    %product = arith.muli %v, %old : i32
    "enzyme.addTo"(%product) : (i32) -> ()
  }) {indexing_maps = [#scalar, #i], iterator_types = [#linalg.iterator_type<parallel>]} : (i32, memref<2xi32>) -> ()
  %scaled = affine.load %rows[1] : memref<2xi32>
  vector.print %scaled : i32

  // On tensors it gives a result, and its operand keeps its value.
  // PRINTS: 200
  // PRINTS: 100
  %t = tensor.splat %hundred : tensor<2xi32>
  %sum = "enzyme.genericAdjoint"(%t, %t) ({
  ^bb0(%v: i32, %old: i32):
    "enzyme.addTo"(%v) : (i32) -> ()
  }) {indexing_maps = [#i, #i], iterator_types = ["parallel"]} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %after = tensor.extract %sum[%c1] : tensor<2xi32>
  %before = tensor.extract %t[%c1] : tensor<2xi32>
  vector.print %after : i32
  vector.print %before : i32

  %zero = arith.constant 0 : i32
  return %zero : i32
}
