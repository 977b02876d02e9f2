// An address is followed through callees and local arrays, so its buffer is in
// the arena and nothing leaks. Each part reads 1, 2, 4 or 8 through a pointer
// after another buffer has been filled with 100.

// RUN: %returns 23 %s
// RUN: berth compile %s -o /dev/null 2>&1 | not grep remark
// RUN: %allocates 1 %s

!m = memref<64xi32>
!counts = !llvm.struct<(i64, array<2 x i64>)>

func.func private @pointer(%m: !m) -> !llvm.ptr {
  %address = memref.extract_aligned_pointer_as_index %m : !m -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  return %pointer : !llvm.ptr
}

func.func private @filled(%v: i32) -> !m {
  %m = memref.alloc() : !m
  linalg.fill ins(%v : i32) outs(%m : !m)
  return %m : !m
}

func.func private @read(%pointer: !llvm.ptr) -> i32 {
  %c0 = arith.constant 0 : index
  %hundred = arith.constant 100 : i32
  %other = call @filled(%hundred) : (i32) -> !m
  %x = llvm.load %pointer : !llvm.ptr -> i32
  %y = memref.load %other[%c0] : !m
  %least = arith.minsi %x, %y : i32
  return %least : i32
}

func.func private @read_first(%addresses: memref<2xindex>) -> i32 {
  %c0 = arith.constant 0 : index
  %address = memref.load %addresses[%c0] : memref<2xindex>
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %x = call @read(%pointer) : (!llvm.ptr) -> i32
  return %x : i32
}

// Its struct has only integers, so the buffer is not in it.
func.func private @grow(%m: !m, %counts: !counts) -> (!m, !counts) {
  %larger = memref.alloc() : !m
  memref.copy %m, %larger : !m to !m
  return %larger, %counts : !m, !counts
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32

  %a = call @filled(%one) : (i32) -> !m
  %pointer = call @pointer(%a) : (!m) -> !llvm.ptr
  %x = call @read(%pointer) : (!llvm.ptr) -> i32

  %b = call @filled(%two) : (i32) -> !m
  %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  %stored = call @pointer(%b) : (!m) -> !llvm.ptr
  llvm.store %stored, %slot : !llvm.ptr, !llvm.ptr
  %loaded = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %y = call @read(%loaded) : (!llvm.ptr) -> i32
  %both = arith.addi %x, %y : i32

  // Each iteration's address replaces the last before the array is read: 3 * 4.
  %addresses = memref.alloca() : memref<2xindex>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%sofar = %both) -> i32 {
    %c = func.call @filled(%four) : (i32) -> !m
    %address = memref.extract_aligned_pointer_as_index %c : !m -> index
    memref.store %address, %addresses[%c0] : memref<2xindex>
    %z = func.call @read_first(%addresses) : (memref<2xindex>) -> i32
    %next = arith.addi %sofar, %z : i32
    scf.yield %next : i32
  }

  %d = call @filled(%eight) : (i32) -> !m
  %none = llvm.mlir.zero : !counts
  %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%m = %d, %counts = %none) -> (!m, !counts) {
    %next:2 = func.call @grow(%m, %counts) : (!m, !counts) -> (!m, !counts)
    scf.yield %next#0, %next#1 : !m, !counts
  }
  %w = memref.load %last#0[%c1] : !m
  %result = arith.addi %sum, %w : i32
  return %result : i32
}
