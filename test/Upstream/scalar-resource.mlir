// Resources of one element, of odd types, and of a vector.

// RUN: %stock_fails 531726 %s
// RUN: berth run %s --check | grep -x 531726
// RUN: berth-opt --berth-compile %s | %stock 531726

memref.global constant @words : memref<2xi24> = dense_resource<words>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %scale = arith.constant dense_resource<five> : tensor<i32>
  %a = tensor.extract %scale[] : tensor<i32>
  %one = arith.constant dense_resource<three> : tensor<1x1xi32>
  %flat = tensor.collapse_shape %one [] : tensor<1x1xi32> into tensor<i32>
  %b = tensor.extract %flat[] : tensor<i32>
  %flags = arith.constant dense_resource<flags> : tensor<3xi1>
  %flag = tensor.extract %flags[%c2] : tensor<3xi1>
  %c = arith.extui %flag : i1 to i32
  %nibbles = arith.constant dense_resource<nibbles> : tensor<2xi4>
  %nibble = tensor.extract %nibbles[%c1] : tensor<2xi4>
  %d = arith.extui %nibble : i4 to i32
  %words = memref.get_global @words : memref<2xi24>
  %word = memref.load %words[%c1] : memref<2xi24>
  %e = arith.extui %word : i24 to i32
  %lanes = arith.constant dense_resource<lanes> : vector<2xi32>
  %f = vector.extract %lanes[1] : i32 from vector<2xi32>
  %digits = vector.from_elements %a, %b, %c, %d, %e, %f : vector<6xi32>
  %places = arith.constant dense<[100000, 10000, 1000, 100, 10, 1]> : vector<6xi32>
  %terms = arith.muli %digits, %places : vector<6xi32>
  %number = vector.reduction <add>, %terms : vector<6xi32> into i32
  return %number : i32
}

{-# dialect_resources: { builtin: {
  five: "0x0400000005000000",
  three: "0x0400000003000000",
  flags: "0x01000000010001",
  nibbles: "0x010000000507",
  words: "0x04000000010000020000",
  lanes: "0x040000000100000006000000"
} } #-}
