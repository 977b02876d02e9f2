// Rows of three have no padding in an array, and flags take a byte each.

// RUN: %stock_fails 481 %s
// RUN: berth run %s --check | grep -x 481
// RUN: berth-opt --berth-compile %s | %stock 481

memref.global @m : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @flags : memref<4xi1> = dense<[false, false, true, false]>

func.func private @double(%m: memref<vector<2x3xi32>>) {
  %v = memref.load %m[] : memref<vector<2x3xi32>>
  %twice = arith.addi %v, %v : vector<2x3xi32>
  memref.store %twice, %m[] : memref<vector<2x3xi32>>
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.get_global @m : memref<2x3xi32>
  %whole = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>
  %v = memref.load %whole[] : memref<vector<2x3xi32>>
  %a = vector.extract %v[1, 0] : i32 from vector<2x3xi32>
  call @double(%whole) : (memref<vector<2x3xi32>>) -> ()
  %b = memref.load %m[%c1, %c0] : memref<2x3xi32>
  %flags = memref.get_global @flags : memref<4xi1>
  %bits = vector.type_cast %flags : memref<4xi1> to memref<vector<4xi1>>
  %mask = memref.load %bits[] : memref<vector<4xi1>>
  %flag = vector.extract %mask[2] : i1 from vector<4xi1>
  %c = arith.extui %flag : i1 to i32
  %digits = vector.from_elements %a, %b, %c : vector<3xi32>
  %places = arith.constant dense<[100, 10, 1]> : vector<3xi32>
  %terms = arith.muli %digits, %places : vector<3xi32>
  %number = vector.reduction <add>, %terms : vector<3xi32> into i32
  return %number : i32
}
