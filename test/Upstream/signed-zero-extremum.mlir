// Of +0 and -0, in both orders, the minimum has the sign bit and the maximum does
// not.

// RUN: %stock_fails 1001 %s
// RUN: berth run %s --check | grep -x 1001

func.func private @signs(%x: f32, %y: f32) -> (i32, i32) {
  %shift = arith.constant 31 : i32
  %least = arith.minimumf %x, %y : f32
  %most = arith.maximumf %x, %y : f32
  %least_bits = arith.bitcast %least : f32 to i32
  %most_bits = arith.bitcast %most : f32 to i32
  %a = arith.shrui %least_bits, %shift : i32
  %b = arith.shrui %most_bits, %shift : i32
  return %a, %b : i32, i32
}

func.func @main() -> i32 {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %a, %b = call @signs(%plus, %minus) : (f32, f32) -> (i32, i32)
  %d, %c = call @signs(%minus, %plus) : (f32, f32) -> (i32, i32)
  %digits = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  %places = arith.constant dense<[1000, 100, 10, 1]> : vector<4xi32>
  %terms = arith.muli %digits, %places : vector<4xi32>
  %number = vector.reduction <add>, %terms : vector<4xi32> into i32
  return %number : i32
}
