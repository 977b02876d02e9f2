// Inputs and results in the arena.

// RUN: for level in -O1 -O2 -Oz; do for entry in chain both looped; do \
// RUN:   berth run %s --entry $entry --io arena $level --check || exit 1; done; done

// RUN: berth run %s --entry both --io arena --donate all --check

// The input's bytes serve again, and all of them count toward the budget.
// RUN: berth compile %s --entry chain --io arena -O1 --json - -o %t | \
// RUN:   %plan 'arena_bytes == 2 * 4096' 'result_bytes == 0' 'input0.bytes == result0.bytes == 4096'
// RUN: berth compile %s --entry chain -O1 --budget 5000 -o /dev/null
// RUN: %exits 3 berth compile %s --entry chain --io arena -O1 --budget 5000

// The planned program is verified, run and planned again as any other.
// RUN: berth verify %t
// RUN: berth run %s --entry chain --output %t.want.npy
// RUN: berth run %t --entry chain --check --output %t.npy && cmp %t.npy %t.want.npy
// RUN: berth compile %t --entry chain --io arena -o %t.again
// RUN: berth run %t.again --entry chain --output %t.npy && cmp %t.npy %t.want.npy
func.func @chain(%x: tensor<32x32xi32>) -> tensor<32x32xi32> {
  %e = tensor.empty() : tensor<32x32xi32>
  %t = linalg.transpose ins(%x : tensor<32x32xi32>) outs(%e : tensor<32x32xi32>) permutation = [1, 0]
  %zero = arith.constant 0 : i32
  %f = tensor.empty() : tensor<32x32xi32>
  %z = linalg.fill ins(%zero : i32) outs(%f : tensor<32x32xi32>) -> tensor<32x32xi32>
  %y = linalg.matmul ins(%t, %t : tensor<32x32xi32>, tensor<32x32xi32>)
      outs(%z : tensor<32x32xi32>) -> tensor<32x32xi32>
  return %y : tensor<32x32xi32>
}

// An input is returned, one is not used, and a memref is written for the caller.
func.func @both(%x: tensor<8xi32>, %unused: tensor<8xi32>, %k: i32, %m: memref<8xi32>)
    -> (i32, tensor<8xi32>, tensor<8xi32>) {
  linalg.fill ins(%k : i32) outs(%m : memref<8xi32>)
  %y = arith.addi %x, %x : tensor<8xi32>
  return %k, %x, %y : i32, tensor<8xi32>, tensor<8xi32>
}

// The bound is of the argument as the source counts it.
// RUN: berth run %s --entry looped --io arena --bound 1=4 --check
// RUN: berth compile %s --entry looped --io arena --bound 1=3 -o %t.bounded
// RUN: not berth run %t.bounded --entry looped 2>&1 | grep 'outside its bound'
func.func @looped(%x: tensor<8xi32>, %n: index) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> tensor<8xi32> {
    %b = func.call @reversed(%a) : (tensor<8xi32>) -> tensor<8xi32>
    scf.yield %b : tensor<8xi32>
  }
  return %y : tensor<8xi32>
}

// RUN: berth run %s --entry reversed --io arena --check
func.func @reversed(%a: tensor<8xi32>) -> tensor<8xi32> {
  %b = tosa.reverse %a {axis = 0 : i32} : (tensor<8xi32>) -> tensor<8xi32>
  %c = arith.muli %a, %b : tensor<8xi32>
  return %c : tensor<8xi32>
}

// A result has one offset, though a branch gives it.
// RUN: for entry in passed_on chosen; do berth run %s --entry $entry --io arena --check || exit 1; done
func.func @passed_on(%a: tensor<1xf32>, %c: i1) -> tensor<1xf32> {
  %r = scf.if %c -> tensor<1xf32> {
    scf.yield %a : tensor<1xf32>
  } else {
    scf.yield %a : tensor<1xf32>
  }
  return %r : tensor<1xf32>
}

func.func @chosen(%a: tensor<8xi32>, %c: i1) -> tensor<8xi32> {
  %r = scf.if %c -> tensor<8xi32> {
    %sum = arith.addi %a, %a : tensor<8xi32>
    scf.yield %sum : tensor<8xi32>
  } else {
    %b = func.call @reversed(%a) : (tensor<8xi32>) -> tensor<8xi32>
    scf.yield %b : tensor<8xi32>
  }
  %y = arith.muli %r, %r : tensor<8xi32>
  return %y : tensor<8xi32>
}

// Inputs that meet other buffers in one value take no turns in slots with them.
// RUN: berth run %s --entry met --io arena --donate all --check
func.func @met(%a: memref<17xi64>, %b: memref<17xi64>, %n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i64
  %x, %y = scf.index_switch %n -> memref<17xi64>, memref<17xi64> case 0 {
    %new = memref.alloc() : memref<17xi64>
    linalg.fill ins(%seven : i64) outs(%new : memref<17xi64>)
    scf.yield %new, %new : memref<17xi64>, memref<17xi64>
  } case 1 {
    scf.yield %b, %b : memref<17xi64>, memref<17xi64>
  } default {
    %new = memref.alloc() : memref<17xi64>
    linalg.fill ins(%seven : i64) outs(%new : memref<17xi64>)
    scf.yield %new, %a : memref<17xi64>, memref<17xi64>
  }
  %first = memref.load %x[%c0] : memref<17xi64>
  %second = memref.load %y[%c0] : memref<17xi64>
  %sum = arith.addi %first, %second : i64
  return %sum : i64
}

// They lie below the buffers whose sizes follow from the arguments.
// RUN: berth run %s --entry beside_unbounded --io arena --check
func.func @beside_unbounded(%m: memref<2xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %m[%c0] : memref<2xi32>
  %large = memref.alloc(%n) : memref<?x100xi32>
  linalg.fill ins(%first : i32) outs(%large : memref<?x100xi32>)
  memref.store %first, %m[%c1] : memref<2xi32>
  %x = memref.load %large[%c1, %c1] : memref<?x100xi32>
  return %x : i32
}

// RUN: %exits 2 berth compile %s --entry chain --io arena -O0
// RUN: %exits 2 berth compile %s --entry chain --io arena --workspace heap
// RUN: %exits 1 berth compile %s --entry sized --io arena 2>&1 | FileCheck %s
// CHECK: :[[@LINE+1]]:1: error: 'memref<?xi32>' cannot live in the arena
func.func @sized(%x: tensor<?xi32>) {
  return
}

// An input that escapes is read through a global, after its last use in sight.
// RUN: berth run %s --entry escaping --io arena --donate all --check
// RUN: berth compile %s --entry escaping --io arena --donate all -O1 --json - -o /dev/null | \
// RUN:   %plan 'arena_bytes == 2 * 64'
memref.global "private" @latest : memref<memref<16xi32>> = uninitialized
func.func @escaping(%x: memref<16xi32>) -> i32 {
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %latest = memref.get_global @latest : memref<memref<16xi32>>
  memref.store %x, %latest[] : memref<memref<16xi32>>
  %other = memref.alloc() : memref<16xi32>
  linalg.fill ins(%seven : i32) outs(%other : memref<16xi32>)
  %again = memref.load %latest[] : memref<memref<16xi32>>
  %a = memref.load %again[%c3] : memref<16xi32>
  %b = memref.load %other[%c3] : memref<16xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
