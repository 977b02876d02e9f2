// Products of `i8` are summed as `i32`, and the largest of 2 * 5 and 3 * 4 is
// added.

// RUN: %stock_fails 20012 %s "vector.contract"
// RUN: berth run %s --check | grep -x 20012

#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>]

func.func @main() -> i32 {
  %zero = arith.constant dense<0> : vector<2x1xi32>
  %row = arith.constant dense<100> : vector<1x2xi8>
  %square = arith.constant dense<100> : vector<2x2xi8>
  %sums = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
    %row, %square, %zero : vector<1x2xi8>, vector<2x2xi8> into vector<2x1xi32>
  %x = arith.constant dense<[[2, 3]]> : vector<1x2xi32>
  %y = arith.constant dense<[[9, 5], [9, 4]]> : vector<2x2xi32>
  %most = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"],
    kind = #vector.kind<maxsi>}
    %x, %y, %zero : vector<1x2xi32>, vector<2x2xi32> into vector<2x1xi32>
  %both = arith.addi %sums, %most : vector<2x1xi32>
  %a = vector.extract %both[1, 0] : i32 from vector<2x1xi32>
  return %a : i32
}
