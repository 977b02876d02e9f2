// LLVM is told that an op's buffers are disjoint. This sum's input and output
// lie in one arena, and the total can stay in a register only if they are apart.

// RUN: berth compile -O1 %s --emit llvm | FileCheck %s
// CHECK: define internal {{.*}} ptr noalias {{.*}} ptr noalias

// Users can add the cure to their own lowering as a pass. 64 threes make 192.
// RUN: berth-opt --berth-compile --berth-outline-kernels %s -o %t
// RUN: FileCheck %s --check-prefix=PASS < %t
// RUN: %stock 192 < %t
// PASS:      func.func private {{.*}}llvm.noalias{{.*}}llvm.noalias
// PASS-NOT:  func.func
// PASS:      linalg.reduce

// The planned MLIR makes no such promise itself, and holds upstream ops only.
// RUN: berth compile %s | not grep -e noalias -e distinct_objects -e llvm

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %terms = memref.alloc() : memref<64xi32>
  %total = memref.alloc() : memref<i32>
  linalg.fill ins(%three : i32) outs(%terms : memref<64xi32>)
  memref.store %zero, %total[] : memref<i32>
  linalg.reduce { arith.addi } ins(%terms : memref<64xi32>) outs(%total : memref<i32>) dimensions = [0]
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}
