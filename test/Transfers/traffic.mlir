// Only the program's own accesses count, by the element, and under the name of
// the function in which it wrote them: not those of transfers or of poisoning.

// RUN: berth run --check -O1 %s --json %t --output %t.npy 2>&1 | FileCheck %s
// RUN: berth run --check -O1 --workspace arg --results arg %s 2>&1 | FileCheck %s
// CHECK:      moved 32 B in 1 transfer
// CHECK-NEXT: scratchpad 0.0% of 24 array accesses in 'main'
// CHECK-NEXT: scratchpad 75.0% of 16 array accesses in 'say "hi"'
// CHECK-NEXT: check passed
// RUN: %plan < %t 'dma_bytes == 32' \
// RUN:   "vars(scratchpad_hit_share) == {'main': 0, 'say \"hi\"': 0.75}"

// Only a checked run has these fields. Without transfers, it needs the flag.
// RUN: berth run %s --json - --output %t.npy | not grep dma_bytes
// RUN: berth run --check %inputs/chain.mlir --json - | not grep dma_bytes
// RUN: echo 'func.func @main() { return }' | \
// RUN:   berth run --check --scratchpad 1KiB - --json - | \
// RUN:   %plan 'dma_bytes == 0' 'not vars(scratchpad_hit_share)'

// 4 + 4 loads and 4 stores in the scratchpad, and 4 stores outside.
func.func private @"say \"hi\""(%fast: memref<8xi32, 1>, %slow: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %x = affine.load %fast[%i + 4] : memref<8xi32, 1>
    affine.store %x, %fast[%i] : memref<8xi32, 1>
  }
  %four = vector.load %fast[%c0] : memref<8xi32, 1>, vector<4xi32>
  vector.store %four, %slow[%c0] : memref<8xi32>, vector<4xi32>
  return
}

// The fill stores 8 elements, and the copy loads and stores 8.
func.func @main(%n: i32) -> memref<8xi32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %slow = memref.alloc() : memref<8xi32>
  linalg.fill ins(%n : i32) outs(%slow : memref<8xi32>)
  %fast = memref.alloc() : memref<8xi32, 1>
  %tag = memref.alloc() : memref<1xi32, 1>
  memref.dma_start %slow[%c0], %fast[%c0], %c8, %tag[%c0] : memref<8xi32>, memref<8xi32, 1>, memref<1xi32, 1>
  memref.dma_wait %tag[%c0], %c8 : memref<1xi32, 1>
  call @"say \"hi\""(%fast, %slow) : (memref<8xi32, 1>, memref<8xi32>) -> ()
  %result = memref.alloc() : memref<8xi32>
  memref.copy %slow, %result : memref<8xi32> to memref<8xi32>
  return %result : memref<8xi32>
}
