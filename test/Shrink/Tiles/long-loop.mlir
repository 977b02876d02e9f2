// A loop of more iterations than a loop of tiles may have trips is still tiled.

// RUN: berth run %s --budget 1MB --check

!long = tensor<17000000xi8>

func.func @main(%x: i8) -> tensor<i8> {
  %empty = tensor.empty() : !long
  %counts = linalg.map outs(%empty : !long) (%unused: i8) {
    %i = linalg.index 0 : index
    %byte = arith.index_cast %i : index to i8
    %sum = arith.addi %byte, %x : i8
    linalg.yield %sum : i8
  }
  %start = arith.constant dense<0> : tensor<i8>
  %dot = linalg.dot ins(%counts, %counts : !long, !long) outs(%start : tensor<i8>) -> tensor<i8>
  return %dot : tensor<i8>
}
