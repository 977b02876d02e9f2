// Each element sees only its own insertion, so the second reads the old 1.

// RUN: %stock_fails 111 %s
// RUN: %returns 111 %s

!t = tensor<2xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i9 = arith.constant 9 : i32
  %x = tensor.splat %i1 : !t
  %generated = tensor.generate {
  ^bb0(%i: index):
    %changed = tensor.insert %i9 into %x[%i] : !t
    %first = tensor.extract %changed[%c0] : !t
    tensor.yield %first : i32
  } : !t
  %y = tensor.from_elements %i1, %i1 : !t
  %padded = tensor.pad %generated low[2] high[0] {
  ^bb0(%i: index):
    %at = arith.remui %i, %c2 : index
    %changed = tensor.insert %i9 into %y[%at] : !t
    %first = tensor.extract %changed[%c0] : !t
    tensor.yield %first : i32
  } : !t to tensor<4xi32>
  %z = tensor.from_elements %i1, %i2 : !t
  %empty = tensor.empty() : !t
  %mapped = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%empty : !t) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %changed = tensor.insert %i9 into %z[%i] : !t
    %first = tensor.extract %changed[%c0] : !t
    linalg.yield %first : i32
  } -> !t
  %a = tensor.extract %generated[%c1] : !t
  %b = tensor.extract %padded[%c1] : tensor<4xi32>
  %c = tensor.extract %mapped[%c1] : !t
  %digits = vector.from_elements %a, %b, %c : vector<3xi32>
  %places = arith.constant dense<[100, 10, 1]> : vector<3xi32>
  %terms = arith.muli %digits, %places : vector<3xi32>
  %number = vector.reduction <add>, %terms : vector<3xi32> into i32
  return %number : i32
}
