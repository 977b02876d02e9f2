// Valid programs that stock MLIR cannot bufferize or lower.

// RUN: split-file %s %t
// RUN: %returns 7 %t/poison.mlir
// RUN: %returns 14 %t/dealloc.mlir
// RUN: %returns 12 %t/scope.mlir
// RUN: %returns 7 %t/endless.mlir
// RUN: %returns 11 %t/signs.mlir
// RUN: %returns 42 %t/parallel.mlir
// RUN: berth run %t/scan.mlir --check | grep -x 6

//--- poison.mlir
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %poison = ub.poison : tensor<2xi32>
  %t = tensor.insert %seven into %poison[%c1] : tensor<2xi32>
  %x = tensor.extract %t[%c1] : tensor<2xi32>
  return %x : i32
}

//--- dealloc.mlir
// The sum is computed in the buffer of the tensor that is freed.
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %new = bufferization.alloc_tensor() : tensor<2xi32>
  %t = linalg.fill ins(%seven : i32) outs(%new : tensor<2xi32>) -> tensor<2xi32>
  %sum = arith.addi %t, %t : tensor<2xi32>
  bufferization.dealloc_tensor %t : tensor<2xi32>
  %x = tensor.extract %sum[%c1] : tensor<2xi32>
  return %x : i32
}

//--- scope.mlir
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %t = tensor.splat %five : tensor<2xi32>
  %u = memref.alloca_scope -> tensor<2xi32> {
    %changed = tensor.insert %seven into %t[%c1] : tensor<2xi32>
    memref.alloca_scope.return %changed : tensor<2xi32>
  }
  %sum = arith.addi %t, %u : tensor<2xi32>
  %x = tensor.extract %sum[%c1] : tensor<2xi32>
  return %x : i32
}

//--- endless.mlir
func.func @serve(%t: tensor<2xi32>) -> tensor<2xi32> {
  cf.br ^again
^again:
  cf.br ^again
}

func.func @main() -> i32 {
  %seven = arith.constant 7 : i32
  return %seven : i32
}

//--- signs.mlir
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c23 = arith.constant 23 : i32
  %floats = arith.constant dense<[1.0, 0x05800000]> : tensor<2xf32>
  %unsigned = tensor.bitcast %floats : tensor<2xf32> to tensor<?xui32>
  %signed = tensor.bitcast %unsigned : tensor<?xui32> to tensor<?xsi32>
  %plain = tensor.bitcast %signed : tensor<?xsi32> to tensor<2xi32>
  %bits = tensor.extract %plain[%c1] : tensor<2xi32>
  %exponent = arith.shrui %bits, %c23 : i32
  return %exponent : i32
}

//--- parallel.mlir
// Six iterations add the start to itself, and it is still needed after them.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %start = tensor.splat %seven : tensor<2xi32>
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) init (%start) -> tensor<2xi32> {
    scf.reduce(%start : tensor<2xi32>) {
    ^bb0(%a: tensor<2xi32>, %b: tensor<2xi32>):
      %both = arith.addi %a, %b : tensor<2xi32>
      scf.reduce.return %both : tensor<2xi32>
    }
  }
  %added = arith.subi %sum, %start : tensor<2xi32>
  %x = tensor.extract %added[%c1] : tensor<2xi32>
  return %x : i32
}

//--- scan.mlir
func.func @main() -> i32 {
  %v = arith.constant dense<[[1, 2, 3]]> : vector<1x3xi32>
  %zero = arith.constant dense<0> : vector<1xi32>
  %sums, %total = vector.scan <add>, %v, %zero {inclusive = true, reduction_dim = 1 : i64}
    : vector<1x3xi32>, vector<1xi32>
  %x = vector.extract %sums[0, 2] : i32 from vector<1x3xi32>
  return %x : i32
}
