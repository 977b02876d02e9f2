// A memory space is a string.

// RUN: %stock_fails 7 %s "error:"
// RUN: berth run %s --check | grep -x 7

memref.global @g : memref<i32, "flash"> = dense<7>

func.func @main() -> i32 {
  %g = memref.get_global @g : memref<i32, "flash">
  %m = memref.alloc() : memref<i32, "fast">
  memref.copy %g, %m : memref<i32, "flash"> to memref<i32, "fast">
  %a = memref.load %m[] : memref<i32, "fast">
  return %a : i32
}
