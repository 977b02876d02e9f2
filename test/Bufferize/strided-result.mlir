// A view of an argument is returned as a copy with the same layout. Elements 1,
// 3 and 5 of the input are 11, 13 and 15.

// RUN: %npy write %t.npy '<i4' 6 10 11 12 13 14 15
// RUN: berth run %s --check --input %t.npy 2>&1 | FileCheck %s

// CHECK: {{^}}planned {{.*}} in 1 allocation
// CHECK: result 0: int32[3] = 11 13 15

!odd = memref<3xi32, strided<[2], offset: 1>>
func.func @main(%x: memref<6xi32>) -> !odd {
  %odd = memref.subview %x[1][3][2] : memref<6xi32> to !odd
  return %odd : !odd
}
