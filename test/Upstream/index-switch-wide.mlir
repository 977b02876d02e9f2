// Keys and cases that agree only in their low 32 bits differ.

// RUN: %stock_fails 9293 %s
// RUN: berth run %s --check | grep -x 9293
// RUN: berth-opt --berth-compile %s | %stock 9293

func.func private @narrow_cases(%key: index) -> i32 {
  %digit = scf.index_switch %key -> i32
  case 1 {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  default {
    %nine = arith.constant 9 : i32
    scf.yield %nine : i32
  }
  return %digit : i32
}

func.func private @wide_cases(%key: index) -> i32 {
  %digit = scf.index_switch %key -> tensor<i32>
  case 4294967297 {
    %two = arith.constant dense<2> : tensor<i32>
    scf.yield %two : tensor<i32>
  }
  case -4294967296 {
    %three = arith.constant dense<3> : tensor<i32>
    scf.yield %three : tensor<i32>
  }
  default {
    %nine = arith.constant dense<9> : tensor<i32>
    scf.yield %nine : tensor<i32>
  }
  %x = tensor.extract %digit[] : tensor<i32>
  return %x : i32
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %large = arith.constant 4294967297 : index
  %negative = arith.constant -4294967296 : index
  %a = call @narrow_cases(%large) : (index) -> i32
  %b = call @wide_cases(%large) : (index) -> i32
  %c = call @wide_cases(%c1) : (index) -> i32
  %d = call @wide_cases(%negative) : (index) -> i32
  %digits = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  %places = arith.constant dense<[1000, 100, 10, 1]> : vector<4xi32>
  %terms = arith.muli %digits, %places : vector<4xi32>
  %number = vector.reduction <add>, %terms : vector<4xi32> into i32
  return %number : i32
}
