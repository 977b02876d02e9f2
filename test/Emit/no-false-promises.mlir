// `noalias` is never put on two names for the same bytes. Each program would let
// LLVM return a stale value if it were.

// RUN: split-file %s %t
// RUN: %returns 2 %t/two-views.mlir
// RUN: %returns 2 %t/passed-twice.mlir
// RUN: %returns 2 %t/selected.mlir
// RUN: %returns 12 %t/reused-in-loop.mlir
// RUN: berth-opt --berth-compile --berth-outline-kernels %t/reused-in-loop.mlir | %stock 12
// RUN: berth run %t/other-ways.mlir | grep -x 4
// RUN: berth run %t/stack-outlives-branch.mlir | grep -x 6

//--- two-views.mlir
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<4xi32>
  %same = memref.cast %a : memref<4xi32> to memref<?xi32>
  %result = scf.execute_region -> i32 {
    memref.store %one, %a[%c0] : memref<4xi32>
    memref.store %two, %same[%c0] : memref<?xi32>
    %x = memref.load %a[%c0] : memref<4xi32>
    scf.yield %x : i32
  }
  return %result : i32
}

//--- passed-twice.mlir
func.func private @overwrite(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %a[] : memref<i32>
  memref.store %two, %b[] : memref<i32>
  %x = memref.load %a[] : memref<i32>
  return %x : i32
}
func.func @main() -> i32 {
  %a = memref.alloc() : memref<i32>
  %result = call @overwrite(%a, %a) : (memref<i32>, memref<i32>) -> i32
  return %result : i32
}

//--- selected.mlir
memref.global @which : memref<i1> = dense<true>
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %global = memref.get_global @which : memref<i1>
  %which = memref.load %global[] : memref<i1>
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  %either = arith.select %which, %a, %b : memref<i32>
  %result = scf.execute_region -> i32 {
    memref.store %one, %a[] : memref<i32>
    memref.store %two, %either[] : memref<i32>
    %x = memref.load %a[] : memref<i32>
    scf.yield %x : i32
  }
  return %result : i32
}

//--- reused-in-loop.mlir
// 'a' and 'b' take turns in the same bytes; each of 4 iterations adds 1 + 2.
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<64xi32>
  %b = memref.alloc() : memref<64xi32>
  %total = affine.for %i = 0 to 4 iter_args(%sum = %zero) -> i32 {
    linalg.fill ins(%one : i32) outs(%a : memref<64xi32>)
    %x = affine.load %a[%i] : memref<64xi32>
    linalg.fill ins(%two : i32) outs(%b : memref<64xi32>)
    %y = affine.load %b[%i] : memref<64xi32>
    %both = arith.addi %x, %y : i32
    %next = arith.addi %sum, %both : i32
    affine.yield %next : i32
  }
  return %total : i32
}

//--- other-ways.mlir
// Each buffer is set to 1 by its name, and then to 2 by another way.
memref.global "private" @kept : memref<memref<i32>> = uninitialized
func.func private @keep(%a: memref<i32>) {
  %kept = memref.get_global @kept : memref<memref<i32>>
  memref.store %a, %kept[] : memref<memref<i32>>
  return
}
func.func private @address_of(%a: memref<i32>) -> i64 {
  %address = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
  %bits = arith.index_cast %address : index to i64
  return %bits : i64
}
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  call @keep(%a) : (memref<i32>) -> ()
  %kept = memref.get_global @kept : memref<memref<i32>>
  %same = memref.load %kept[] : memref<memref<i32>>
  %bits = call @address_of(%b) : (memref<i32>) -> i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %result = scf.execute_region -> i32 {
    memref.store %one, %a[] : memref<i32>
    memref.store %two, %same[] : memref<i32>
    %x = memref.load %a[] : memref<i32>
    memref.store %one, %b[] : memref<i32>
    llvm.store %two, %pointer : i32, !llvm.ptr
    %y = memref.load %b[] : memref<i32>
    %sum = arith.addi %x, %y : i32
    scf.yield %sum : i32
  }
  memref.dealloc %a : memref<i32>
  return %result : i32
}

//--- stack-outlives-branch.mlir
func.func @main() -> i32 {
  %true = arith.constant true
  %three = arith.constant 3 : i32
  %table = memref.alloca() : memref<memref<i32>>
  %b = memref.alloc() : memref<i32>
  scf.if %true {
    %a = memref.alloca() : memref<i32>
    memref.store %three, %a[] : memref<i32>
    memref.store %three, %b[] : memref<i32>
    memref.store %a, %table[] : memref<memref<i32>>
  }
  %same = memref.load %table[] : memref<memref<i32>>
  %x = memref.load %same[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
