// For x = 2^-40, both functions give x to all the digits of an f32.

// RUN: %stock_fails 2 %s
// RUN: berth run %s --check | grep -x 2

memref.global @x : memref<f32> = dense<0x2B800000>

func.func @main() -> i32 {
  %place = memref.get_global @x : memref<f32>
  %x = memref.load %place[] : memref<f32>
  %lanes = vector.broadcast %x : f32 to vector<2xf32>
  %grown = math.expm1 %x : f32
  %logs = math.log1p %lanes : vector<2xf32>
  %log = vector.extract %logs[1] : f32 from vector<2xf32>
  %sum = arith.addf %grown, %log : f32
  %ratio = arith.divf %sum, %x : f32
  %result = arith.fptosi %ratio : f32 to i32
  return %result : i32
}
