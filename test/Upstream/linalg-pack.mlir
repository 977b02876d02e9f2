// Packs and unpacks, whose tiles may be known only at run time.

// RUN: split-file %s %t
// RUN: %stock_fails 43 %t/static.mlir "error:"
// RUN: %returns 43 %t/static.mlir
// RUN: berth run %t/pack.mlir --check | grep -x 124578396909
// RUN: %returns 1 %t/both.mlir

//--- static.mlir
// The second tile starts with 40, and unpacking puts 3 back at index 1.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[2, 3, 40, 50]> : tensor<4xi32>
  %e0 = tensor.empty() : tensor<2x2xi32>
  %tiles = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %e0 : tensor<4xi32> -> tensor<2x2xi32>
  %e1 = tensor.empty() : tensor<4xi32>
  %flat = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %e1 : tensor<2x2xi32> -> tensor<4xi32>
  %a = tensor.extract %tiles[%c1, %c0] : tensor<2x2xi32>
  %b = tensor.extract %flat[%c1] : tensor<4xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}

//--- pack.mlir
func.func private @pack(%t: tensor<3x3xi64>, %tile: index) -> tensor<?x3x?xi64> {
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i64
  %tiles = arith.ceildivui %c3, %tile : index
  %empty = tensor.empty(%tiles, %tile) : tensor<?x3x?xi64>
  %packed = linalg.pack %t padding_value(%nine : i64) outer_dims_perm = [1, 0]
    inner_dims_pos = [1] inner_tiles = [%tile] into %empty : tensor<3x3xi64> -> tensor<?x3x?xi64>
  return %packed : tensor<?x3x?xi64>
}

// The elements in order, as decimal digits.
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %ten = arith.constant 10 : i64
  %zero = arith.constant dense<0> : tensor<i64>
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 0]]> : tensor<3x3xi64>
  %packed = func.call @pack(%t, %c2) : (tensor<3x3xi64>, index) -> tensor<?x3x?xi64>
  %digits = linalg.reduce ins(%packed : tensor<?x3x?xi64>) outs(%zero : tensor<i64>) dimensions = [0, 1, 2]
    (%digit: i64, %sofar: i64) {
      %shifted = arith.muli %sofar, %ten : i64
      %next = arith.addi %shifted, %digit : i64
      linalg.yield %next : i64
    }
  %x = tensor.extract %digits[] : tensor<i64>
  return %x : i64
}

//--- both.mlir
// Unpacking undoes packing.
func.func @same(%t: tensor<2x5x3xi32>, %a: index, %b: index) -> i32 {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %pad = arith.constant -1 : i32
  %m = arith.ceildivui %c5, %a : index
  %n = arith.ceildivui %c3, %b : index
  %empty = tensor.empty(%m, %n, %b, %a) : tensor<?x?x2x?x?xi32>
  %packed = linalg.pack %t padding_value(%pad : i32) outer_dims_perm = [1, 2, 0]
    inner_dims_pos = [2, 1] inner_tiles = [%b, %a] into %empty : tensor<2x5x3xi32> -> tensor<?x?x2x?x?xi32>
  %room = tensor.empty() : tensor<2x5x3xi32>
  %back = linalg.unpack %packed outer_dims_perm = [1, 2, 0]
    inner_dims_pos = [2, 1] inner_tiles = [%b, %a] into %room : tensor<?x?x2x?x?xi32> -> tensor<2x5x3xi32>
  %equal = arith.cmpi eq, %t, %back : tensor<2x5x3xi32>
  %true = arith.constant dense<true> : tensor<i1>
  %all = linalg.reduce { arith.andi } ins(%equal : tensor<2x5x3xi1>) outs(%true : tensor<i1>) dimensions = [0, 1, 2]
  %bit = tensor.extract %all[] : tensor<i1>
  %x = arith.extui %bit : i1 to i32
  return %x : i32
}

func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[[[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11], [12, 13, 14]],
    [[15, 16, 17], [18, 19, 20], [21, 22, 23], [24, 25, 26], [27, 28, 29]]]> : tensor<2x5x3xi32>
  %x = func.call @same(%t, %c3, %c2) : (tensor<2x5x3xi32>, index, index) -> i32
  return %x : i32
}
