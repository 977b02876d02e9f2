// Each task sleeps before it reads, while the program fills other buffers with
// 1,000. So a buffer that is reused or freed early changes the sum, which is
// 1 + 2 + 4 + 8 + 16 + 32 + 64 + 128, and 1,000 for each of six other buffers.

// RUN: bash %inputs/threads.sh 6255 %s

// A lowered coroutine returns at each suspension, and goes on later.
// RUN: sed '/^  .. BEGIN TENSORS/,/^  .. END TENSORS/d' %s | mlir-opt --async-to-async-runtime -o %t
// RUN: berth compile %t -o %t.planned 2>&1 | grep "does not free"
// RUN: mlir-opt %t.planned --convert-linalg-to-loops --async-runtime-ref-counting --convert-async-to-llvm \
// RUN:   --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts | \
// RUN:   env MALLOC_PERTURB_=165 mlir-runner -O0 --entry-point-result=i32 \
// RUN:   --shared-libs=%llvm_lib/libmlir_async_runtime.so,%llvm_lib/libomp.so | grep -x 5063

!m = memref<64xi32>
func.func private @usleep(i32) -> i32

func.func private @sleep() {
  %micros = arith.constant 20000 : i32
  %ignored = call @usleep(%micros) : (i32) -> i32
  return
}

func.func private @filled(%v: i32) -> !m {
  %m = memref.alloc() : !m
  linalg.fill ins(%v : i32) outs(%m : !m)
  return %m : !m
}

func.func private @add(%m: !m, %sum: memref<i32>) {
  %c9 = arith.constant 9 : index
  %v = memref.load %m[%c9] : !m
  %old = memref.atomic_rmw addi %v, %sum[] : (i32, memref<i32>) -> i32
  return
}

func.func private @other(%sum: memref<i32>) {
  %thousand = arith.constant 1000 : i32
  %m = call @filled(%thousand) : (i32) -> !m
  call @add(%m, %sum) : (!m, memref<i32>) -> ()
  return
}

func.func private @spawn(%m: !m, %sum: memref<i32>, %group: !async.group) {
  %t = async.execute {
    func.call @sleep() : () -> ()
    func.call @add(%m, %sum) : (!m, memref<i32>) -> ()
    async.yield
  }
  %rank = async.add_to_group %t, %group : !async.token
  return
}

func.func private @by_value(%v: i32) -> !m {
  %m = memref.alloc() : !m
  %t, %value = async.execute -> !async.value<!m> {
    linalg.fill ins(%v : i32) outs(%m : !m)
    async.yield %m : !m
  }
  %same = async.await %value : !async.value<!m>
  return %same : !m
}

func.func private @outlived(%v: i32, %sum: memref<i32>) {
  %m = call @filled(%v) : (i32) -> !m
  omp.task {
    func.call @sleep() : () -> ()
    func.call @add(%m, %sum) : (!m, memref<i32>) -> ()
    memref.dealloc %m : !m
    omp.terminator
  }
  return
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = memref.alloca() : memref<i32>
  memref.store %zero, %sum[] : memref<i32>

  // A callee adds a task to the group: 1.
  %group = async.create_group %c1 : !async.group
  %a = call @filled(%one) : (i32) -> !m
  call @spawn(%a, %sum, %group) : (!m, memref<i32>, !async.group) -> ()
  call @other(%sum) : (memref<i32>) -> ()
  async.await_all %group

  // The task of each iteration outlives it: 2 + 4.
  %both = async.create_group %c2 : !async.group
  scf.for %i = %c1 to %c3 step %c1 {
    %shift = arith.index_cast %i : index to i32
    %v = arith.shli %one, %shift : i32
    %b = func.call @filled(%v) : (i32) -> !m
    func.call @spawn(%b, %sum, %both) : (!m, memref<i32>, !async.group) -> ()
    func.call @other(%sum) : (memref<i32>) -> ()
  }
  async.await_all %both

  // A buffer comes back through an `async.value`: 8.
  %eight = arith.constant 8 : i32
  %c = call @by_value(%eight) : (i32) -> !m
  call @other(%sum) : (memref<i32>) -> ()
  call @add(%c, %sum) : (!m, memref<i32>) -> ()

  // Each task frees its buffer, after its function has returned: 16 + 32.
  %sixteen = arith.constant 16 : i32
  %thirty_two = arith.constant 32 : i32
  omp.parallel {
    omp.single {
      func.call @outlived(%sixteen, %sum) : (i32, memref<i32>) -> ()
      func.call @outlived(%thirty_two, %sum) : (i32, memref<i32>) -> ()
      func.call @other(%sum) : (memref<i32>) -> ()
      omp.terminator
    }
    omp.terminator
  }

  // BEGIN TENSORS
  // A task reads a tensor, and a sequence, that the program goes on to change:
  // 64 + 128.
  %sixty_four = arith.constant 64 : i32
  %thousand = arith.constant 1000 : i32
  %empty = tensor.empty() : tensor<64xi32>
  %t = linalg.fill ins(%sixty_four : i32) outs(%empty : tensor<64xi32>) -> tensor<64xi32>
  %twice = arith.addi %t, %t : tensor<64xi32>
  %none = berth.seq.empty : !berth.seq<tensor<64xi32>>
  %list = berth.seq.insert %twice into %none : tensor<64xi32> into !berth.seq<tensor<64xi32>>
  %read = async.execute {
    func.call @sleep() : () -> ()
    %c0 = arith.constant 0 : index
    %first = berth.seq.at %list[%c0] : !berth.seq<tensor<64xi32>> -> tensor<64xi32>
    %x = tensor.extract %t[%c1] : tensor<64xi32>
    %y = tensor.extract %first[%c1] : tensor<64xi32>
    %v = arith.addi %x, %y : i32
    %old = memref.atomic_rmw addi %v, %sum[] : (i32, memref<i32>) -> i32
    async.yield
  }
  %changed = tensor.insert %thousand into %t[%c1] : tensor<64xi32>
  %new = tensor.extract %changed[%c1] : tensor<64xi32>
  %old = memref.atomic_rmw addi %new, %sum[] : (i32, memref<i32>) -> i32
  async.await %read : !async.token
  // END TENSORS

  %result = memref.load %sum[] : memref<i32>
  return %result : i32
}
