// Elementwise ops become one, with nothing stored between them. In each program
// the result is the only buffer of its size, and no loop is needed for that.

// RUN: split-file %s %t

//--- batch-norm.mlir
// The 16 scales may be stored, so that each is computed once.
// RUN: berth run %t/batch-norm.mlir --check -o %t/out --json %t/json
// RUN: %plan 'sum(b.bytes for b in buffers) <= result_bytes + 16 * 4' < %t/json
// RUN: FileCheck %t/batch-norm.mlir --implicit-check-not=scf.for < %t/out
// CHECK: math.rsqrt
func.func @f(%x: tensor<32x16xf32>, %mean: tensor<16xf32>, %variance: tensor<16xf32>)
    -> tensor<32x16xf32> {
  %means_empty = tensor.empty() : tensor<32x16xf32>
  %means = linalg.broadcast ins(%mean : tensor<16xf32>)
    outs(%means_empty : tensor<32x16xf32>) dimensions = [0]
  %variances_empty = tensor.empty() : tensor<32x16xf32>
  %variances = linalg.broadcast ins(%variance : tensor<16xf32>)
    outs(%variances_empty : tensor<32x16xf32>) dimensions = [0]
  %centred = arith.subf %x, %means : tensor<32x16xf32>
  %scale = math.rsqrt %variances : tensor<32x16xf32>
  %normal = arith.mulf %centred, %scale : tensor<32x16xf32>
  %y = arith.addf %normal, %x : tensor<32x16xf32>
  return %y : tensor<32x16xf32>
}

//--- diamond.mlir
// %top has two readers, and is still computed once.
// RUN: berth run %t/diamond.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' 'added_work == 0' < %t/json
// RUN: FileCheck %t/diamond.mlir --implicit-check-not=scf.for --implicit-check-not=math.exp < %t/out
// CHECK: math.exp
func.func @f(%x: tensor<32x16xf32>, %z: tensor<32x16xf32>) -> tensor<32x16xf32> {
  %top = math.exp %x : tensor<32x16xf32>
  %left = arith.mulf %top, %z : tensor<32x16xf32>
  %right = arith.subf %top, %x : tensor<32x16xf32>
  %y = arith.divf %left, %right : tensor<32x16xf32>
  return %y : tensor<32x16xf32>
}

//--- narrow.mlir
// Four bytes for each element would not fit in the result, which has one.
// RUN: berth run %t/narrow.mlir --check -o %t/out --json %t/json
// RUN: %plan 'len(buffers) == 1' < %t/json
// RUN: FileCheck %t/narrow.mlir --implicit-check-not=scf.for < %t/out
// CHECK: arith.trunci
func.func @f(%x: tensor<512xi8>, %z: tensor<512xi8>) -> tensor<512xi8> {
  %a = arith.extsi %x : tensor<512xi8> to tensor<512xi32>
  %b = arith.extsi %z : tensor<512xi8> to tensor<512xi32>
  %product = arith.muli %a, %b : tensor<512xi32>
  %sum = arith.addi %product, %a : tensor<512xi32>
  %y = arith.trunci %sum : tensor<512xi32> to tensor<512xi8>
  return %y : tensor<512xi8>
}
