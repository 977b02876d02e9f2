// Memrefs of caches with one value each become memrefs of the values: at each
// rank, through views, maps, loops and calls.

// RUN: %prints %s -O0 -O2 stock

// The pass alone leaves no memref of caches, makes no remark, and keeps the rest.
// RUN: berth-opt --berth-flatten-caches --verify-diagnostics %s -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='{{[x<]!enzyme.Cache}}' --implicit-check-not=berth. < %t.mlir
// RUN: grep '// PRINTS[:]' %s >> %t.mlir
// RUN: %prints %t.mlir -O1

!cell = !enzyme.Cache<i32>
!wide = !enzyme.Cache<f64>
#none = affine_map<() -> ()>
#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#ijk = affine_map<(i, j, k) -> (i, j, k)>
#kij = affine_map<(i, j, k) -> (k, i, j)>

memref.global "private" constant @four : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" constant @six : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}

// CHECK-LABEL: @rank0
// CHECK: "enzyme.init"() : () -> !enzyme.Cache<memref<i32>>
// CHECK: "enzyme.push"
// CHECK: "enzyme.pop"
// CHECK: "enzyme.genericAdjoint"
// CHECK: "enzyme.addTo"
// PRINTS: 14
func.func private @rank0() {
  %seven = arith.constant 7 : i32
  %x = memref.alloc() : memref<i32>
  memref.store %seven, %x[] : memref<i32>
  %tape = "enzyme.init"() : () -> !enzyme.Cache<memref<!cell>>
  %cells = memref.alloc() : memref<!cell>
  linalg.generic {indexing_maps = [#none, #none], iterator_types = []} ins(%x : memref<i32>) outs(%cells : memref<!cell>) {
  ^bb0(%v: i32, %old: !cell):
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %v) : (!cell, i32) -> ()
    linalg.yield %c : !cell
  }
  "enzyme.push"(%tape, %cells) : (!enzyme.Cache<memref<!cell>>, memref<!cell>) -> ()
  %popped = "enzyme.pop"(%tape) : (!enzyme.Cache<memref<!cell>>) -> memref<!cell>
  "enzyme.genericAdjoint"(%popped, %x) ({
  ^bb0(%c: !cell, %old: i32):
    %v = "enzyme.pop"(%c) : (!cell) -> i32
    "enzyme.addTo"(%v) : (i32) -> ()
  }) {indexing_maps = [#none, #none], iterator_types = []} : (memref<!cell>, memref<i32>) -> ()
  %sum = memref.load %x[] : memref<i32>
  vector.print %sum : i32
  return
}

// CHECK: func.func private @record() -> memref<4xi32>
func.func private @record() -> memref<4x!cell> {
  %x = memref.get_global @four : memref<4xi32>
  %cells = memref.alloc() : memref<4x!cell>
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]} ins(%x : memref<4xi32>) outs(%cells : memref<4x!cell>) {
  ^bb0(%v: i32, %old: !cell):
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %v) : (!cell, i32) -> ()
    linalg.yield %c : !cell
  }
  return %cells : memref<4x!cell>
}

!any = memref<?x!cell, strided<[?], offset: ?>>
// CHECK: func.func private @digits(%{{.*}}: memref<?xi32, strided<[?], offset: ?>>)
func.func private @digits(%cells: !any) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %ten = arith.constant 10 : i32
  %n = memref.dim %cells, %c0 : !any
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%some = %zero) -> i32 {
    %c = memref.load %cells[%i] : !any
    %v = "enzyme.pop"(%c) : (!cell) -> i32
    %shifted = arith.muli %some, %ten : i32
    %more = arith.addi %shifted, %v : i32
    scf.yield %more : i32
  }
  vector.print %all : i32
  return
}

// PRINTS: 4321
// PRINTS: 24
func.func private @views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %back = arith.constant -1 : index
  %a = call @record() : () -> memref<4x!cell>
  %reversed = memref.subview %a[%c3] [%c4] [%back] : memref<4x!cell> to !any
  call @digits(%reversed) : (!any) -> ()
  %b = call @record() : () -> memref<4x!cell>
  %square = memref.expand_shape %b [[0, 1]] output_shape [2, 2] : memref<4x!cell> into memref<2x2x!cell>
  %column = memref.subview %square[0, 1] [2, 1] [1, 1] : memref<2x2x!cell> to memref<2x!cell, strided<[2], offset: 1>>
  %cast = memref.cast %column : memref<2x!cell, strided<[2], offset: 1>> to !any
  call @digits(%cast) : (!any) -> ()
  return
}

// A loop swaps two memrefs three times, and one cell of the first is replaced.
// PRINTS: 1934
func.func private @carried() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %a = call @record() : () -> memref<4x!cell>
  %b = call @record() : () -> memref<4x!cell>
  %c = "enzyme.init"() : () -> !cell
  "enzyme.push"(%c, %nine) : (!cell, i32) -> ()
  memref.store %c, %a[%c1] : memref<4x!cell>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a, %q = %b) -> (memref<4x!cell>, memref<4x!cell>) {
    scf.yield %q, %p : memref<4x!cell>, memref<4x!cell>
  }
  %cast = memref.cast %r#1 : memref<4x!cell> to !any
  call @digits(%cast) : (!any) -> ()
  return
}

// Three caches for each element: x, transposed; x * x; and x / 2 as a float.
// PRINTS: [2, 3]: [[3, 8, 15], [24, 35, 48]]
func.func private @several() {
  %x = memref.get_global @six : memref<2x3xi32>
  %half = arith.constant 0.5 : f64
  %a = memref.alloc() : memref<3x2x!cell>
  %b = memref.alloc() : memref<2x3x!cell>
  %w = memref.alloc() : memref<2x3x!wide>
  linalg.generic {indexing_maps = [#ij, #ji, #ij, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x : memref<2x3xi32>) outs(%a, %b, %w : memref<3x2x!cell>, memref<2x3x!cell>, memref<2x3x!wide>) {
  ^bb0(%v: i32, %oldA: !cell, %oldB: !cell, %oldW: !wide):
    %ca = "enzyme.init"() : () -> !cell
    %cb = "enzyme.init"() : () -> !cell
    %cw = "enzyme.init"() : () -> !wide
    %square = arith.muli %v, %v : i32
    %f = arith.sitofp %v : i32 to f64
    %h = arith.mulf %f, %half : f64
    "enzyme.push"(%cw, %h) : (!wide, f64) -> ()
    "enzyme.push"(%cb, %square) : (!cell, i32) -> ()
    "enzyme.push"(%ca, %v) : (!cell, i32) -> ()
    linalg.yield %ca, %cb, %cw : !cell, !cell, !wide
  }
  %out = memref.alloc() : memref<2x3xi32>
  "enzyme.fill_zero"(%out) : (memref<2x3xi32>) -> ()
  "enzyme.genericAdjoint"(%a, %b, %w, %out) ({
  ^bb0(%ca: !cell, %cb: !cell, %cw: !wide):
    %v = "enzyme.pop"(%ca) : (!cell) -> i32
    %square = "enzyme.pop"(%cb) : (!cell) -> i32
    %h = "enzyme.pop"(%cw) : (!wide) -> f64
    %f = arith.addf %h, %h : f64
    %again = arith.fptosi %f : f64 to i32
    %twice = arith.addi %v, %again : i32
    %sum = arith.addi %twice, %square : i32
    "enzyme.addTo"(%sum) : (i32) -> ()
  }) {indexing_maps = [#ji, #ij, #ij, #ij], iterator_types = ["parallel", "parallel"]}
      : (memref<3x2x!cell>, memref<2x3x!cell>, memref<2x3x!wide>, memref<2x3xi32>) -> ()
  %u = memref.cast %out : memref<2x3xi32> to memref<*xi32>
  call @printMemrefI32(%u) : (memref<*xi32>) -> ()
  return
}

// PRINTS: [3, 2, 1]: [[[1], [4]], [[2], [5]], [[3], [6]]]
func.func private @rank3() {
  %flat = memref.get_global @six : memref<2x3xi32>
  %x = memref.expand_shape %flat [[0], [1, 2]] output_shape [2, 1, 3] : memref<2x3xi32> into memref<2x1x3xi32>
  %cells = memref.alloc() : memref<2x1x3x!cell>
  linalg.generic {indexing_maps = [#ijk, #ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x : memref<2x1x3xi32>) outs(%cells : memref<2x1x3x!cell>) {
  ^bb0(%v: i32, %old: !cell):
    %c = "enzyme.init"() : () -> !cell
    "enzyme.push"(%c, %v) : (!cell, i32) -> ()
    linalg.yield %c : !cell
  }
  %out = memref.alloc() : memref<3x2x1xi32>
  linalg.generic {indexing_maps = [#ijk, #kij], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%cells : memref<2x1x3x!cell>) outs(%out : memref<3x2x1xi32>) {
  ^bb0(%c: !cell, %old: i32):
    %v = "enzyme.pop"(%c) : (!cell) -> i32
    linalg.yield %v : i32
  }
  memref.dealloc %cells : memref<2x1x3x!cell>
  %u = memref.cast %out : memref<3x2x1xi32> to memref<*xi32>
  call @printMemrefI32(%u) : (memref<*xi32>) -> ()
  return
}

func.func @main() -> i32 {
  call @rank0() : () -> ()
  call @views() : () -> ()
  call @carried() : () -> ()
  call @several() : () -> ()
  call @rank3() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
