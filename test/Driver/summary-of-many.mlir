// The summary lists the 8 largest buffers at the peak and adds up the rest, and
// gives a function other than the entry one line.

// RUN: berth compile -O1 %s 2>&1 > /dev/null | FileCheck %s

// CHECK:         max load 1.56 KiB live at the peak:
// CHECK-NEXT:    1.00 KiB large
// CHECK-COUNT-7: 64 B b{{[0-9]}} memref<64xi8> {{.*}}summary-of-many.mlir:{{[0-9]+}}:8
// CHECK-NEXT:    128 B in 2 more buffers
// CHECK-NEXT:    @other: 1 buffer, an arena of 64 B

!m = memref<64xi8>
func.func private @use(!m, !m, !m, !m, !m, !m, !m, !m, !m, memref<1024xi8>)

func.func @main() {
  %0 = memref.alloc() : !m
  %1 = memref.alloc() : !m
  %2 = memref.alloc() : !m
  %3 = memref.alloc() : !m
  %4 = memref.alloc() : !m
  %5 = memref.alloc() : !m
  %6 = memref.alloc() : !m
  %7 = memref.alloc() : !m
  %8 = memref.alloc() : !m
  %9 = memref.alloc() : memref<1024xi8> loc("large")
  call @use(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9)
      : (!m, !m, !m, !m, !m, !m, !m, !m, !m, memref<1024xi8>) -> ()
  return
}

func.func @other(%x: !m) {
  %copy = memref.alloc() : !m
  memref.copy %x, %copy : !m to !m
  return
}
