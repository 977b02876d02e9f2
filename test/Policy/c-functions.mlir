// Three views go to a function that wants the identity layout: one with a
// dynamic offset, one with a stride of 100 and one with an offset of 25. Each is
// copied by the user's function, the second element by element. A fourth starts
// at 0, and is only cast. The elements are their indices, so the sums are
// (3 + 4) + (3 + 103) + (25 + 26) + (0 + 1).

// DEFINE: %{flags} = --alloc-fn take --free-fn give --copy-fn move
// DEFINE: %{link} = clang -w -O2 %t.ll %S/Inputs/counting.c -o %t.exe && %t.exe

// RUN: berth compile -O0 %{flags} %s --emit llvm -o %t.ll
// RUN: %{link} | grep -x "result 165, 4 taken, 4 given, 4 moves of 24 bytes"
// RUN: berth compile -O1 %{flags} %s --emit llvm -o %t.ll
// RUN: %{link} | grep -x "result 165, 1 taken, 1 given, 4 moves of 24 bytes"
// RUN: not grep -E "@(malloc|free|memrefCopy|llvm.memcpy)" %t.ll

// RUN: berth compile %{flags} %s -o %t
// RUN: not grep -E "memref\.(alloc|dealloc|copy)" %t
// RUN: berth verify %t 2>&1 | grep "none overlaps"
// RUN: berth run --check --entry total %t | grep -x 165
// RUN: berth compile %t | not grep take

// The verifier follows the calls as it does the ops.
// RUN: sed '/call @give\./d' %t | %exits 1 berth verify - 2>&1 | grep "the arena leaks"

// The C library's functions have the right signatures.
// RUN: sed 's/@total/@main/' %s | berth-opt \
// RUN:   --berth-compile='alloc-fn=aligned_alloc free-fn=free copy-fn=memcpy' | %stock 165

// RUN: %exits 1 berth compile --alloc-fn sum %s 2>&1 | grep "'sum' is taken"

func.func private @sum(%all: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %x = memref.load %all[%c0] : memref<?xi32>
  %y = memref.load %all[%c1] : memref<?xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func private @views(%data: memref<1000xi32>, %start: index, %n: index) -> i32 {
  %a = memref.subview %data[%start] [%n] [1] : memref<1000xi32> to memref<?xi32, strided<[1], offset: ?>>
  %ta = bufferization.to_tensor %a restrict : memref<?xi32, strided<[1], offset: ?>> to tensor<?xi32>
  %ma = bufferization.to_buffer %ta read_only : tensor<?xi32> to memref<?xi32>
  %sa = call @sum(%ma) : (memref<?xi32>) -> i32
  %b = memref.subview %data[%start] [%n] [100] : memref<1000xi32> to memref<?xi32, strided<[100], offset: ?>>
  %tb = bufferization.to_tensor %b restrict : memref<?xi32, strided<[100], offset: ?>> to tensor<?xi32>
  %mb = bufferization.to_buffer %tb read_only : tensor<?xi32> to memref<?xi32>
  %sb = call @sum(%mb) : (memref<?xi32>) -> i32
  %c = memref.subview %data[25] [%n] [1] : memref<1000xi32> to memref<?xi32, strided<[1], offset: 25>>
  %tc = bufferization.to_tensor %c restrict : memref<?xi32, strided<[1], offset: 25>> to tensor<?xi32>
  %mc = bufferization.to_buffer %tc read_only : tensor<?xi32> to memref<?xi32>
  %sc = call @sum(%mc) : (memref<?xi32>) -> i32
  %d = memref.subview %data[0] [%n] [1] : memref<1000xi32> to memref<?xi32, strided<[1]>>
  %td = bufferization.to_tensor %d restrict : memref<?xi32, strided<[1]>> to tensor<?xi32>
  %md = bufferization.to_buffer %td read_only : tensor<?xi32> to memref<?xi32>
  %sd = call @sum(%md) : (memref<?xi32>) -> i32
  %ab = arith.addi %sa, %sb : i32
  %cd = arith.addi %sc, %sd : i32
  %result = arith.addi %ab, %cd : i32
  return %result : i32
}

func.func @total() -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %data = memref.alloc() : memref<1000xi32>
  affine.for %i = 0 to 1000 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %data[%i] : memref<1000xi32>
  }
  %result = call @views(%data, %c3, %c2) : (memref<1000xi32>, index, index) -> i32
  return %result : i32
}
