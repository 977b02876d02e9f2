// Each op leaves the 3 at [1, 0], and the constant cannot be written in place.

// RUN: %stock_fails 333 %s
// RUN: %returns 333 %s

!square = tensor<2x2xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<3> : !square
  %d = arith.constant dense<5> : tensor<2xi32>
  %diagonal = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
    iterator_types = ["parallel"]}
      ins(%d : tensor<2xi32>) outs(%t : !square) {
  ^bb0(%new: i32, %old: i32):
    linalg.yield %new : i32
  } -> !square
  %none = tensor.empty(%c0) : tensor<?xi32>
  %last_of_none = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j)>],
                                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%none : tensor<?xi32>) outs(%t : !square) {
  ^bb0(%new: i32, %old: i32):
    linalg.yield %new : i32
  } -> !square
  %row = arith.constant dense<5> : vector<2xi32>
  %first_row = vector.transfer_write %row, %t[%c0, %c0] : vector<2xi32>, !square
  %a = tensor.extract %diagonal[%c1, %c0] : !square
  %b = tensor.extract %last_of_none[%c1, %c0] : !square
  %c = tensor.extract %first_row[%c1, %c0] : !square
  %digits = vector.from_elements %a, %b, %c : vector<3xi32>
  %places = arith.constant dense<[100, 10, 1]> : vector<3xi32>
  %terms = arith.muli %digits, %places : vector<3xi32>
  %number = vector.reduction <add>, %terms : vector<3xi32> into i32
  return %number : i32
}
