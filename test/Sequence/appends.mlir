// An append changes its sequence in place if that is its last use, and otherwise
// copies the list and no element. Each element is one allocation, and the rest
// are lists.

// RUN: berth compile --alloc-fn take --free-fn give --copy-fn move --emit llvm %s -o %t.ll
// RUN: clang -w %t.ll %S/Inputs/appends.c -o %t.exe
// RUN: %t.exe | FileCheck %s

!t = tensor<i64>
!s = !berth.seq<!t>

// The list doubles, from 1 entry to 196,606: 17 lists of 16 MB in all. Each element
// takes 192 bytes.
// CHECK: sum 4999950000, 17 lists, 34 MB, 0 copied, 0 left
func.func @appends(%n: index) -> i64 {
  %zero = arith.constant 0 : i64
  %none = berth.seq.empty : !s
  %all = affine.for %i = 0 to %n iter_args(%s = %none) -> !s {
    %number = arith.index_cast %i : index to i64
    %t = tensor.from_elements %number : !t
    %more = berth.seq.insert %t into %s : !t into !s
    affine.yield %more : !s
  }
  %total = affine.for %i = 0 to %n iter_args(%sum = %zero) -> i64 {
    %t = berth.seq.at %all[%i] : !s -> !t
    %number = tensor.extract %t[] : !t
    %next = arith.addi %sum, %number : i64
    affine.yield %next : i64
  }
  return %total : i64
}

// The version before each append lives on. The last of those ends with 98.
// CHECK: sum 197, 100 lists, 0 copied, 0 left
func.func @versions(%n: index) -> i64 {
  %last = arith.constant -1 : index
  %none = berth.seq.empty : !s
  %new, %old = affine.for %i = 0 to %n iter_args(%s = %none, %before = %none) -> (!s, !s) {
    %number = arith.index_cast %i : index to i64
    %t = tensor.from_elements %number : !t
    %more = berth.seq.insert %t into %s : !t into !s
    affine.yield %more, %s : !s, !s
  }
  %a = berth.seq.at %new[%last] : !s -> !t
  %b = berth.seq.at %old[%last] : !s -> !t
  %from_a = tensor.extract %a[] : !t
  %from_b = tensor.extract %b[] : !t
  %sum = arith.addi %from_a, %from_b : i64
  return %sum : i64
}
