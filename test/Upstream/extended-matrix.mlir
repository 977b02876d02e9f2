// The high half of 3 * (2^32 - 1).

// RUN: %stock_fails 2 %s "arith.mului_extended"
// RUN: berth run %s --check | grep -x 2

func.func private @high(%x: vector<1x2xi32>, %y: vector<1x2xi32>) -> i32 {
  %low, %high = arith.mului_extended %x, %y : vector<1x2xi32>
  %last = vector.extract %high[0, 1] : i32 from vector<1x2xi32>
  return %last : i32
}

func.func @main() -> i32 {
  %x = arith.constant dense<[[1, 3]]> : vector<1x2xi32>
  %y = arith.constant dense<-1> : vector<1x2xi32>
  %a = call @high(%x, %y) : (vector<1x2xi32>, vector<1x2xi32>) -> i32
  return %a : i32
}
