// A tiled op is a loop nest that carries its destination. Its tile and its
// destination are guests, and a tiled result is built in the caller's buffer.

// RUN: split-file %s %t
// RUN: cat %t/f.mlir %t/caller.mlir > %t/whole.mlir
// RUN: %returns 6 %t/whole.mlir

// RUN: berth compile -O2 %t/f.mlir -o %t/heap.mlir --json - \
// RUN:   | %plan 'arena_bytes == 0' 'tile.in_result == whole.in_result == 0'
// RUN: %allocates 1 %t/f.mlir -O2

// RUN: berth compile -O2 --results arg %t/f.mlir -o %t/arg.mlir --json - \
// RUN:   | %plan 'arena_bytes == 0' 'tile.in_result == whole.in_result == 0'
// RUN: %allocates 0 %t/f.mlir -O2 --results arg
// RUN: berth-opt %t/arg.mlir | FileCheck %s --implicit-check-not=memref.copy
// CHECK: scf.for {{.*}} -> (i32)

//--- f.mlir
func.func @f(%x: i32) -> tensor<32x32xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %blank = tensor.empty() : tensor<8x16xi32> loc("whole")
  %whole, %same = scf.for %i = %c0 to %c8 step %c2 iter_args(%above = %blank, %y = %x) -> (tensor<8x16xi32>, i32) {
    %rows = scf.for %j = %c0 to %c16 step %c8 iter_args(%left = %above) -> tensor<8x16xi32> {
      %empty = tensor.empty() : tensor<2x8xi32> loc("tile")
      %tile = linalg.fill ins(%y : i32) outs(%empty : tensor<2x8xi32>) -> tensor<2x8xi32>
      %part = tensor.extract_slice %left[%i, %j] [2, 8] [1, 1] : tensor<8x16xi32> to tensor<2x8xi32>
      %sum = linalg.add ins(%tile, %tile : tensor<2x8xi32>, tensor<2x8xi32>) outs(%part : tensor<2x8xi32>) -> tensor<2x8xi32>
      %next = tensor.insert_slice %sum into %left[%i, %j] [2, 8] [1, 1] : tensor<2x8xi32> into tensor<8x16xi32>
      scf.yield %next : tensor<8x16xi32>
    }
    %z = arith.maxsi %x, %y : i32
    scf.yield %rows, %z : tensor<8x16xi32>, i32
  }
  %twice = tensor.extract %whole[%c2, %c8] : tensor<8x16xi32>
  %value = arith.maxsi %twice, %same : i32
  %unwritten = tensor.empty() : tensor<32x32xi32>
  %out = scf.for %i = %c0 to %c32 step %c8 iter_args(%above = %unwritten) -> tensor<32x32xi32> {
    %part = tensor.extract_slice %above[%i, 0] [8, 32] [1, 1] : tensor<32x32xi32> to tensor<8x32xi32>
    %filled = linalg.fill ins(%value : i32) outs(%part : tensor<8x32xi32>) -> tensor<8x32xi32>
    %next = tensor.insert_slice %filled into %above[%i, 0] [8, 32] [1, 1] : tensor<8x32xi32> into tensor<32x32xi32>
    scf.yield %next : tensor<32x32xi32>
  }
  return %out : tensor<32x32xi32>
}

//--- caller.mlir
func.func @main() -> i32 {
  %c31 = arith.constant 31 : index
  %three = arith.constant 3 : i32
  %result = call @f(%three) : (i32) -> tensor<32x32xi32>
  %last = tensor.extract %result[%c31, %c31] : tensor<32x32xi32>
  return %last : i32
}
