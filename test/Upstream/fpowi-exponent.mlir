// 2 to the power of 3, which is an `i8` and an `i64` that the compiler cannot see.

// RUN: %stock_fails 88 %s
// RUN: berth run %s --check | grep -x 88

memref.global @three : memref<i64> = dense<3>

func.func @main() -> i32 {
  %two = arith.constant 2.0 : f32
  %three = memref.get_global @three : memref<i64>
  %wide = memref.load %three[] : memref<i64>
  %narrow = arith.trunci %wide : i64 to i8
  %x = math.fpowi %two, %narrow : f32, i8
  %y = math.fpowi %two, %wide : f32, i64
  %a = arith.fptosi %x : f32 to i32
  %b = arith.fptosi %y : f32 to i32
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
