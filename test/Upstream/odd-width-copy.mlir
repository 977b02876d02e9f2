// A column of `i96` is copied, whose elements lie 16 bytes apart.

// RUN: %stock_fails 3 %s
// RUN: berth run %s --check | grep -x 3
// RUN: berth-opt --berth-compile %s | %stock 3

memref.global @m : memref<2x2xi96> = dense<[[1, 2], [3, 4]]>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @m : memref<2x2xi96>
  %column = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<2x2xi96> to memref<2xi96, strided<[2]>>
  %copy = memref.alloca() : memref<2xi96>
  %nine = arith.constant 9 : i96
  linalg.fill ins(%nine : i96) outs(%copy : memref<2xi96>)
  memref.copy %column, %copy : memref<2xi96, strided<[2]>> to memref<2xi96>
  %last = memref.load %copy[%c1] : memref<2xi96>
  %a = arith.trunci %last : i96 to i32
  return %a : i32
}
