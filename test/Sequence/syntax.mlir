// Each op and type is printed as it is written here, and reads back the same
// from that text, from the generic form and from bytecode.

// RUN: berth-opt %s -o %t
// RUN: sed -n '/^func.func/,$p' %s | sed 's/^/  /; 1i module {' | sed '$a }' | diff -B - %t
// RUN: berth-opt %t --mlir-print-op-generic | berth-opt | cmp - %t
// RUN: berth-opt %t --emit-bytecode | berth-opt | cmp - %t

func.func @values(%arg0: tensor<2xf32>, %arg1: tensor<?xf32>, %arg2: index) {
  %0 = berth.seq.empty : !berth.seq<tensor<?xf32>>
  %1 = berth.seq.construct %arg0, %arg1 : (tensor<2xf32>, tensor<?xf32>) -> !berth.seq<tensor<?xf32>>
  %2 = berth.seq.insert %arg0 into %0 : tensor<2xf32> into !berth.seq<tensor<?xf32>>
  %3 = berth.seq.insert %arg1 into %1[%arg2] {note} : tensor<?xf32> into !berth.seq<tensor<?xf32>>
  %4 = berth.seq.erase %3 : !berth.seq<tensor<?xf32>>
  %5 = berth.seq.erase %3[%arg2] : !berth.seq<tensor<?xf32>>
  %6 = berth.seq.at %3[%arg2] : !berth.seq<tensor<?xf32>> -> tensor<2xf32>
  %7 = berth.seq.length %3 : !berth.seq<tensor<?xf32>>
  %8 = berth.seq.concat %3 axis 0 : !berth.seq<tensor<?xf32>> -> tensor<?xf32>
  %9 = berth.seq.concat %3 axis -1 stack : !berth.seq<tensor<?xf32>> -> tensor<2x?xf32>
  return
}
func.func @splits(%arg0: tensor<3x6xi8>, %arg1: index, %arg2: tensor<3xi64>) {
  %0 = berth.seq.split %arg0 by %arg1 axis 1 : (tensor<3x6xi8>, index) -> !berth.seq<tensor<3x?xi8>>
  %1 = berth.seq.split %arg0 by %arg2 axis -1 : (tensor<3x6xi8>, tensor<3xi64>) -> !berth.seq<tensor<*xi8>>
  %2 = berth.seq.split %arg0 axis 0 : (tensor<3x6xi8>) -> !berth.seq<tensor<1x6xi8>>
  %3 = berth.seq.split %arg0 axis 0 squeeze : (tensor<3x6xi8>) -> !berth.seq<tensor<6xi8>>
  return
}
func.func @slots(%arg0: memref<2xf32, strided<[3]>>, %arg1: index) {
  %0 = berth.seq.slots %arg1 : !berth.slots<tensor<2xf32>>
  berth.seq.store %arg0 into %0[%arg1] : memref<2xf32, strided<[3]>> into !berth.slots<tensor<2xf32>>
  berth.seq.unset %0[%arg1] : !berth.slots<tensor<2xf32>>
  %1 = berth.seq.insert %arg0 into %0 : memref<2xf32, strided<[3]>> into !berth.slots<tensor<2xf32>>
  %2 = berth.seq.at %1[%arg1] : !berth.slots<tensor<2xf32>> -> memref<2xf32>
  %3 = berth.seq.length %1 : !berth.slots<tensor<2xf32>>
  %4 = berth.seq.concat %1 axis 0 : !berth.slots<tensor<2xf32>> -> memref<?xf32>
  return
}
func.func private @scalars(!berth.seq<tensor<index>>, !berth.seq<tensor<0xcomplex<f32>>>, !berth.slots<tensor<*xvector<4xi1>>>)
