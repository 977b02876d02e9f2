// A write to one of two unranked twins leaves the other, and a slice keeps its
// stride through an unranked reshape.

// RUN: %stock_fails 11 %s
// RUN: berth run %s --check | grep -x 11
// RUN: berth-opt --berth-compile %s | %stock 11

!t = tensor<2xi32>

func.func private @twice(%x: i32) -> (tensor<*xi32>, tensor<*xi32>) {
  %own = tensor.splat %x : !t
  %unranked = tensor.cast %own : !t to tensor<*xi32>
  return %unranked, %unranked : tensor<*xi32>, tensor<*xi32>
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %u, %v = call @twice(%i1) : (i32) -> (tensor<*xi32>, tensor<*xi32>)
  %x = tensor.cast %u : tensor<*xi32> to !t
  %y = tensor.cast %v : tensor<*xi32> to !t
  %changed = tensor.insert %i9 into %x[%c1] : !t
  %least = arith.minsi %changed, %y : !t
  %all = tensor.from_elements %i9, %i9, %i9, %i1 : tensor<4xi32>
  %odd = tensor.extract_slice %all[1] [2] [2] : tensor<4xi32> to !t
  %unranked = tensor.cast %odd : !t to tensor<*xi32>
  %shape = arith.constant dense<2> : tensor<1xindex>
  %reshaped = tensor.reshape %unranked(%shape) : (tensor<*xi32>, tensor<1xindex>) -> !t
  %a = tensor.extract %least[%c1] : !t
  %b = tensor.extract %reshaped[%c1] : !t
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
