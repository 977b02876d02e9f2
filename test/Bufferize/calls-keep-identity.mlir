// A public function that returns its argument copies it for a caller from
// outside, but not for a call within the module: there a store through the
// result reaches the argument.

// RUN: %returns 50 %s
// RUN: berth compile %s --entry same -o /dev/null --json - | %plan 'result_bytes == 4'

func.func @same(%buffer: memref<i32>) -> memref<i32> {
  return %buffer : memref<i32>
}

func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %fifty = arith.constant 50 : i32
  %a = memref.alloc() : memref<i32>
  memref.store %one, %a[] : memref<i32>
  %b = call @same(%a) : (memref<i32>) -> memref<i32>
  memref.store %fifty, %b[] : memref<i32>
  %result = memref.load %a[] : memref<i32>
  return %result : i32
}
