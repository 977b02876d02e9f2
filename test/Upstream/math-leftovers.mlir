// 3 is clamped to 2. Infinity is infinite and not normal, a subnormal number is not
// normal, and 3 is.

// RUN: %stock_fails 21001 %s "error:"
// RUN: berth run %s --check | grep -x 21001

func.func private @classify(%x: f32) -> (i32, i32) {
  %infinite = math.isinf %x : f32
  %normal = math.isnormal %x : f32
  %a = arith.extui %infinite : i1 to i32
  %b = arith.extui %normal : i1 to i32
  return %a, %b : i32, i32
}

func.func @main() -> i32 {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %three = arith.constant 3.0 : f32
  %infinity = arith.constant 0xFF800000 : f32
  %tiny = arith.constant 1.0e-40 : f32
  %clamped = math.clampf %three to [%one, %two] : f32
  %a = arith.fptosi %clamped : f32 to i32
  %b, %c = call @classify(%infinity) : (f32) -> (i32, i32)
  %d:2 = call @classify(%tiny) : (f32) -> (i32, i32)
  %e:2 = call @classify(%three) : (f32) -> (i32, i32)
  %digits = vector.from_elements %a, %b, %c, %d#1, %e#1 : vector<5xi32>
  %places = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
  %terms = arith.muli %digits, %places : vector<5xi32>
  %number = vector.reduction <add>, %terms : vector<5xi32> into i32
  return %number : i32
}
