// LLVM IR for a big-endian target has its weights in that order. LLVM reads
// them back as it folds the loads.

// RUN: berth compile %s --emit llvm | opt -O1 -S | grep 'ret i32 263'
// RUN: sed 's/llvm.target_triple = "[^"]*"/dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">/; s/llvm.data_layout = "[^"]*", //' %s | \
// RUN:   berth compile - --emit llvm | opt -O1 -S | grep 'ret i32 263'
// RUN: berth run %s --check | grep -x 263
// RUN: %exits 1 berth compile %s --emit obj -o %t.o 2>&1 | grep 'not a little-endian CPU'

module attributes {llvm.data_layout = "E-m:e-i64:64-n32:64", llvm.target_triple = "powerpc64-unknown-linux-gnu"} {
  memref.global "private" constant @words : memref<2xi32> = dense_resource<words>
  memref.global "private" constant @pairs : memref<1xcomplex<f32>> = dense_resource<pairs>
  func.func @main() -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %words = memref.get_global @words : memref<2xi32>
    %pairs = memref.get_global @pairs : memref<1xcomplex<f32>>
    %word = memref.load %words[%c1] : memref<2xi32>
    %pair = memref.load %pairs[%c0] : memref<1xcomplex<f32>>
    %part = complex.im %pair : complex<f32>
    %two = arith.fptosi %part : f32 to i32
    %sum = arith.addi %word, %two : i32
    return %sum : i32
  }
}
{-# dialect_resources: { builtin: { words: "0x040000000100000005010000", pairs: "0x040000000000803F00000040" } } #-}
