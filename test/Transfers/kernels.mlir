// An engine writes the buffer during the call that waits, so that call cannot
// take it as `noalias`. The loop after the wait can.

// RUN: berth-opt --berth-compile=opt-level=1 --berth-outline-kernels %s | FileCheck %s
// RUN: berth-opt --berth-compile='opt-level=1 dma=calls' --berth-outline-kernels %s | FileCheck %s
// CHECK-LABEL: func.func @main(
// CHECK:       call @start(
// CHECK:       call @finish(
// CHECK:       call @main.kernel0(
// CHECK:       func.func private @main.kernel0({{.*}}llvm.noalias
// CHECK-NOT:   llvm.noalias

// RUN: berth run -O1 %s | grep -x 16

memref.global "private" constant @slow : memref<4xi32> = dense<[1, 2, 3, 5]>

func.func private @start(%fast: memref<4xi32, 1>, %tag: memref<1xi32>) {
  %c4 = arith.constant 4 : index
  %slow = memref.get_global @slow : memref<4xi32>
  affine.dma_start %slow[0], %fast[0], %tag[0], %c4 : memref<4xi32>, memref<4xi32, 1>, memref<1xi32>
  return
}

func.func private @wait(%tag: memref<1xi32>) {
  %c4 = arith.constant 4 : index
  affine.dma_wait %tag[0], %c4 : memref<1xi32>
  return
}

func.func private @finish(%fast: memref<4xi32, 1>, %tag: memref<1xi32>) -> i32 {
  call @wait(%tag) : (memref<1xi32>) -> ()
  %last = affine.load %fast[3] : memref<4xi32, 1>
  return %last : i32
}

func.func @main() -> i32 {
  %fast = memref.alloc() : memref<4xi32, 1>
  %tag = memref.alloca() : memref<1xi32>
  call @start(%fast, %tag) : (memref<4xi32, 1>, memref<1xi32>) -> ()
  %last = call @finish(%fast, %tag) : (memref<4xi32, 1>, memref<1xi32>) -> i32
  %total = affine.for %i = 0 to 4 iter_args(%sum = %last) -> i32 {
    %x = affine.load %fast[%i] : memref<4xi32, 1>
    %more = arith.addi %sum, %x : i32
    affine.yield %more : i32
  }
  return %total : i32
}
