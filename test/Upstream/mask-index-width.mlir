// A mask of 2^32 lanes has its first one set.

// RUN: %stock_fails 1 %s
// RUN: berth run %s --check | grep -x 1

func.func private @first(%count: index) -> i32 {
  %mask = vector.create_mask %count : vector<2xi1>
  %lanes = arith.extui %mask : vector<2xi1> to vector<2xi32>
  %first = vector.extract %lanes[0] : i32 from vector<2xi32>
  return %first : i32
}

func.func @main() -> i32 {
  %count = arith.constant 4294967296 : index
  %a = call @first(%count) : (index) -> i32
  return %a : i32
}
