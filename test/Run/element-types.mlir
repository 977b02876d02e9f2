// Each element type goes in and comes back unchanged, under its NumPy name.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %npy write 0.npy '|b1' 2 1 0
// RUN: %npy write 1.npy '|i1' 2 -128 127
// RUN: %npy write 2.npy '|u1' 2 255 1
// RUN: %npy write 3.npy '<i8' '' -5000000000
// RUN: %npy write 4.npy '<f2' 2 0.5 -2
// RUN: %npy write 5.npy '<V2' 1 16320
// RUN: %npy write 6.npy '<f8' 1 0.1
// RUN: %npy write 7.npy '>c8' 1 1 -2
// RUN: %npy write 8.npy '<i2' 0x3
// RUN: berth run %s --check --input={0..8}.npy --output=out{0..8}.npy
// RUN: %npy show out{0..8}.npy | FileCheck %s --match-full-lines

// CHECK:      |b1 (2,) True False
// CHECK-NEXT: |i1 (2,) -128 127
// CHECK-NEXT: |u1 (2,) 255 1
// CHECK-NEXT: <i8 () -5000000000
// CHECK-NEXT: <f2 (2,) 0.5 -2.0
// CHECK-NEXT: <V2 (1,) 16320
// CHECK-NEXT: <f8 (1,) 0.1
// CHECK-NEXT: <c8 (1,) 1.0 -2.0
// CHECK-NEXT: <i2 (0, 3)

// 16320 is 0x3FC0, the upper half of the float 1.5.
// RUN: berth run %s --input={0..8}.npy 2>&1 | FileCheck %s --check-prefix=SHOWN
// SHOWN: result 0: bool[2] = true false
// SHOWN: result 2: uint8[2] = 255 1
// SHOWN: result 5: bfloat16[1] = 1.5
// SHOWN: result 7: complex64[1] = (1, -2)

func.func @main(%0: tensor<2xi1>, %1: tensor<2xi8>, %2: tensor<2xui8>, %3: tensor<index>,
                %4: tensor<2xf16>, %5: tensor<1xbf16>, %6: tensor<1xf64>,
                %7: tensor<1xcomplex<f32>>, %8: tensor<0x3xi16>)
    -> (tensor<2xi1>, tensor<2xi8>, tensor<2xui8>, tensor<index>, tensor<2xf16>, tensor<1xbf16>,
        tensor<1xf64>, tensor<1xcomplex<f32>>, tensor<0x3xi16>) {
  return %0, %1, %2, %3, %4, %5, %6, %7, %8
      : tensor<2xi1>, tensor<2xi8>, tensor<2xui8>, tensor<index>, tensor<2xf16>, tensor<1xbf16>,
        tensor<1xf64>, tensor<1xcomplex<f32>>, tensor<0x3xi16>
}
