// A load of two dimensions, a read with a pass-through, a gather that runs on into
// the next row of a slice, and a scatter of two dimensions.

// RUN: %stock_fails 6759 %s "error:"
// RUN: berth run %s --check | grep -x 6759
// RUN: berth-opt --berth-compile %s | %stock 6759

memref.global @m : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %m = memref.get_global @m : memref<2x3xi32>
  %block = vector.load %m[%c0, %c1] : memref<2x3xi32>, vector<2x2xi32>
  %a = vector.extract %block[1, 1] : i32 from vector<2x2xi32>

  %mask = vector.constant_mask [1] : vector<2xi1>
  %sevens = arith.constant dense<7> : vector<2xi32>
  %read = vector.mask %mask, %sevens {
    vector.transfer_read %m[%c0, %c0], %i1 : memref<2x3xi32>, vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  %b = vector.extract %read[1] : i32 from vector<2xi32>

  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %slice = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %twos = arith.constant dense<2> : vector<2xi32>
  %gathered = vector.gather %slice[%c0, %c0] [%twos], %mask, %sevens
    : tensor<2x2xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %c = vector.extract %gathered[0] : i32 from vector<2xi32>

  %offsets = arith.constant dense<[[2], [0]]> : vector<2x1xi32>
  %all = arith.constant dense<true> : vector<2x1xi1>
  %new = arith.constant dense<[[8], [9]]> : vector<2x1xi32>
  vector.scatter %m[%c1, %c0] [%offsets], %all, %new : memref<2x3xi32>, vector<2x1xi32>, vector<2x1xi1>, vector<2x1xi32>
  %d = memref.load %m[%c1, %c0] : memref<2x3xi32>
  %digits = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  %places = arith.constant dense<[1000, 100, 10, 1]> : vector<4xi32>
  %terms = arith.muli %digits, %places : vector<4xi32>
  %number = vector.reduction <add>, %terms : vector<4xi32> into i32
  return %number : i32
}
