// Near 2048 an `f16` is even. 2051.5 goes down to 2050 and 2050.5 up to 2052;
// -2050.5 goes down to -2052, and 2049 away to 2050. Each digit is a distance from
// 2048.

// RUN: %stock_fails 2442 %s
// RUN: berth run %s --check | grep -x 2442
// RUN: berth-opt --berth-compile %s | %stock 2442

func.func private @digit(%x: f16) -> i32 {
  %base = arith.constant 2048 : i32
  %whole = arith.fptosi %x : f16 to i32
  %size = math.absi %whole : i32
  %digit = arith.subi %size, %base : i32
  return %digit : i32
}

func.func private @round(%w: f32, %x: f32, %y: f64, %z: f32) -> (f16, f16, f16, f16) {
  %a = arith.truncf %w toward_zero : f32 to f16
  %b = arith.truncf %x upward : f32 to f16
  %c = arith.truncf %y downward : f64 to f16
  %d = arith.truncf %z to_nearest_away : f32 to f16
  return %a, %b, %c, %d : f16, f16, f16, f16
}

func.func @main() -> i32 {
  %w = arith.constant 2051.5 : f32
  %x = arith.constant 2050.5 : f32
  %y = arith.constant -2050.5 : f64
  %z = arith.constant 2049.0 : f32
  %r:4 = call @round(%w, %x, %y, %z) : (f32, f32, f64, f32) -> (f16, f16, f16, f16)
  %a = call @digit(%r#0) : (f16) -> i32
  %b = call @digit(%r#1) : (f16) -> i32
  %c = call @digit(%r#2) : (f16) -> i32
  %d = call @digit(%r#3) : (f16) -> i32
  %digits = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  %places = arith.constant dense<[1000, 100, 10, 1]> : vector<4xi32>
  %terms = arith.muli %digits, %places : vector<4xi32>
  %number = vector.reduction <add>, %terms : vector<4xi32> into i32
  return %number : i32
}
