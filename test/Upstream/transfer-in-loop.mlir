// Stock lowering takes stack for a vector in each iteration of a loop: 1 KiB,
// 100,000 times.

// RUN: mlir-opt --convert-vector-to-scf %s | FileCheck %s
// CHECK: scf.for
// CHECK: memref.alloca() : memref<vector<8x32xi32>>
// RUN: berth-opt --berth-compile %s | %stock 100000

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100000 = arith.constant 100000 : index
  %i0 = arith.constant 0 : i32
  %m = memref.alloc() : memref<8x32xi32>
  linalg.fill ins(%i0 : i32) outs(%m : memref<8x32xi32>)
  %ones = arith.constant dense<1> : vector<8x32xi32>
  scf.for %i = %c0 to %c100000 step %c1 {
    %old = vector.transfer_read %m[%c0, %c0], %i0 : memref<8x32xi32>, vector<8x32xi32>
    %new = arith.addi %old, %ones : vector<8x32xi32>
    vector.transfer_write %new, %m[%c0, %c0] : vector<8x32xi32>, memref<8x32xi32>
  }
  %a = memref.load %m[%c1, %c1] : memref<8x32xi32>
  return %a : i32
}
