// The ops print as they parse, in custom form, in generic form and as bytecode.

// RUN: berth-opt %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: berth-opt %t.mlir | cmp - %t.mlir
// RUN: berth-opt %s --mlir-print-op-generic | berth-opt | cmp - %t.mlir
// RUN: berth-opt %s --emit-bytecode | berth-opt | cmp - %t.mlir

// Stock passes neither merge two tapes or two pops, nor drop a pop that is not used.
// RUN: berth-opt %s --cse --canonicalize -o %t.folded.mlir
// RUN: %returns 43 %t.folded.mlir

// CHECK: @types(!berth.tape<vector<4xf32>>, !berth.tape<!llvm.ptr>, !berth.tape<tensor<?x2xi8>>,
// CHECK-SAME: !berth.tape<memref<2xf32, strided<[3]>, 1>>, memref<2x!berth.tape<!berth.tape<i1>>>)
func.func private @types(
    !berth.tape<vector<4xf32>>, !berth.tape<!llvm.ptr>, !berth.tape<tensor<?x2xi8>>,
    !berth.tape<memref<2xf32, strided<[3]>, 1>>, memref<2x!berth.tape<!berth.tape<i1>>>)

func.func @main() -> i32 {
  // CHECK: %[[X:.*]] = arith.constant 1 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c50 = arith.constant 50 : i32
  // CHECK: %[[A:.*]] = berth.tape.create {note} : !berth.tape<i32>
  %a = berth.tape.create {note} : !berth.tape<i32>
  %b = berth.tape.create {note} : !berth.tape<i32>
  berth.tape.push %a, %c7 : !berth.tape<i32>
  berth.tape.push %a, %c50 : !berth.tape<i32>
  // CHECK: berth.tape.push %[[A]], %[[X]] {note} : !berth.tape<i32>
  berth.tape.push %a, %c1 {note} : !berth.tape<i32>
  berth.tape.push %b, %c1 : !berth.tape<i32>
  // CHECK: = berth.tape.pop %[[A]] {note} : !berth.tape<i32>
  %unused = berth.tape.pop %a {note} : !berth.tape<i32>
  %x = berth.tape.pop %a : !berth.tape<i32>
  %y = berth.tape.pop %a : !berth.tape<i32>
  %difference = arith.subi %x, %y : i32
  return %difference : i32
}
