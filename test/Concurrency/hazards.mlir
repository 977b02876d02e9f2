// What a running task could lose other than by a reuse of its buffer.

// RUN: rm -rf %t && split-file %s %t

// An entry of a table is not freed when it is replaced.
// RUN: berth compile -O0 %t/table.mlir 2> %t/said | not grep "memref.dealloc.*memref<64xi32>$"
// RUN: grep "remark: Berth does not free this 'memref<64xi32>'" %t/said

// An external task gets a copy of a tensor that the program goes on to change.
// RUN: berth compile %t/tensor.mlir | FileCheck %s
// CHECK: call @start(%[[GIVEN:.*]]) :
// CHECK-NOT: memref.store {{.*}}%[[GIVEN]][
// CHECK: async.await

// An argument cannot be copied to a result.
// RUN: %exits 1 berth compile %t/result.mlir 2>&1 | grep "result 0 may be argument 0, which cannot be copied"
// RUN: berth compile %t/result.mlir --donate 0 | grep "return %arg0"

// No write-back stores an old element over the task's.
// RUN: berth compile %t/staged.mlir --scratchpad 4KiB 2> %t/said | not grep dma_start
// RUN: grep "stays in slow memory: it writes a buffer that a task may work on meanwhile" %t/said

//--- table.mlir
!m = memref<64xi32>
func.func private @use(!m)
func.func @main() {
  %table = memref.alloc() : memref<!m>
  %old = memref.alloc() : !m
  memref.store %old, %table[] : memref<!m>
  %t = async.execute {
    %entry = memref.load %table[] : memref<!m>
    func.call @use(%entry) : (!m) -> ()
    async.yield
  }
  %new = memref.alloc() : !m
  memref.store %new, %table[] : memref<!m>
  async.await %t : !async.token
  return
}

//--- tensor.mlir
func.func private @start(tensor<64xi32> {bufferization.access = "read"}) -> !async.token
func.func @main(%v: i32, %w: i32, %i: index, %j: index) -> i32 {
  %t = tensor.splat %v : tensor<64xi32>
  %token = call @start(%t) : (tensor<64xi32>) -> !async.token
  %changed = tensor.insert %w into %t[%i] : tensor<64xi32>
  %x = tensor.extract %changed[%j] : tensor<64xi32>
  async.await %token : !async.token
  return %x : i32
}

//--- result.mlir
func.func private @start(memref<64xi32>) -> !async.token
func.func @main(%m: memref<64xi32>) -> (memref<64xi32>, !async.token) {
  %token = call @start(%m) : (memref<64xi32>) -> !async.token
  return %m, %token : memref<64xi32>, !async.token
}

//--- staged.mlir
func.func private @start(memref<64xi32>) -> !async.token
func.func private @double_some(%m: memref<64xi32>, %some: memref<64xi1>) {
  affine.for %i = 0 to 64 {
    %c = affine.load %some[%i] : memref<64xi1>
    scf.if %c {
      %v = affine.load %m[%i] : memref<64xi32>
      %twice = arith.addi %v, %v : i32
      affine.store %twice, %m[%i] : memref<64xi32>
    }
  }
  return
}
func.func @main(%m: memref<64xi32>, %some: memref<64xi1>) {
  %token = call @start(%m) : (memref<64xi32>) -> !async.token
  call @double_some(%m, %some) : (memref<64xi32>, memref<64xi1>) -> ()
  async.await %token : !async.token
  return
}
