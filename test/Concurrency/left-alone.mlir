// With no proof of a wait, a buffer is neither placed nor freed, and a remark
// says so. The program's own frees stay.

// RUN: berth-opt --berth-compile --verify-diagnostics=only-expected %s -o %t 2> /dev/null
// RUN: not grep -E 'memref.view|berth.free' %t
// RUN: grep memref.dealloc %t | count 2
// RUN: %exits 1 berth compile %s --results arg 2>&1 | grep "result 0 of 'returned_early' cannot become an argument"

!m = memref<64xi32>
func.func private @use(!m)

func.func @token_returned(%device: !m) -> !gpu.async.token {
  // expected-remark @+1 {{a task may use it, and no wait for that task is proven}}
  %staged = memref.alloc() : !m
  %t0 = gpu.wait async
  // expected-note @+1 {{because of this 'gpu.memcpy'}}
  %t1 = gpu.memcpy async [%t0] %device, %staged : !m, !m
  %t2 = gpu.wait async [%t1]
  return %t2 : !gpu.async.token
}

func.func @wait_in_one_branch(%c: i1) {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  // expected-note @+1 {{because of this}}
  %t = async.execute {
    func.call @use(%m) : (!m) -> ()
    async.yield
  }
  scf.if %c {
    async.await %t : !async.token
    func.call @use(%m) : (!m) -> ()
  }
  return
}

func.func @task_may_free(%c: i1) {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  // expected-note @+1 {{because of this}}
  omp.task {
    scf.if %c {
      memref.dealloc %m : !m
    }
    omp.terminator
  }
  return
}

func.func @two_tasks() {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  // expected-note @+1 {{because of this}}
  omp.task {
    func.call @use(%m) : (!m) -> ()
    omp.task {
      func.call @use(%m) : (!m) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func @task_yields() -> !async.value<!m> {
  // expected-remark @+1 {{Berth does not free}}
  %m = memref.alloc() : !m
  // expected-note @+1 {{because of this}}
  %t, %v = async.execute -> !async.value<!m> {
    async.yield %m : !m
  }
  return %v : !async.value<!m>
}

// The outer task is done before the inner one.
func.func @inner_task() {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  %outer = async.execute {
    // expected-note @+1 {{because of this}}
    %inner = async.execute {
      func.call @use(%m) : (!m) -> ()
      async.yield
    }
    async.yield
  }
  async.await %outer : !async.token
  return
}

llvm.func @use_pointer(!llvm.ptr, i64)
func.func @by_address() -> !async.token {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  %address = memref.extract_aligned_pointer_as_index %m : !m -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  // expected-note @+1 {{because of this}}
  %t = async.execute {
    llvm.call @use_pointer(%pointer, %bits) : (!llvm.ptr, i64) -> ()
    async.yield
  }
  return %t : !async.token
}

func.func @registered() {
  // expected-remark @+1 {{it escapes}}
  %m = memref.alloc() : !m
  %any = memref.cast %m : !m to memref<*xi32>
  // expected-note @+1 {{because of this}}
  gpu.host_register %any : memref<*xi32>
  return
}

// A copy at the return would be of bytes that the task is yet to write.
// RUN: not grep -E 'memref.copy|linalg.copy' %t
func.func @returned_early() -> (!m, !async.token) {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  // expected-note @+1 {{because of this}}
  %t = async.execute {
    func.call @use(%m) : (!m) -> ()
    async.yield
  }
  return %m, %t : !m, !async.token
}

// The program waits in a way that Berth does not follow, so its free is no fault.
func.func @token_in_a_value() {
  // expected-remark @+1 {{a task may use it}}
  %m = memref.alloc() : !m
  %outer, %value = async.execute -> !async.value<!async.token> {
    // expected-note @+1 {{because of this}}
    %inner = async.execute {
      func.call @use(%m) : (!m) -> ()
      async.yield
    }
    async.yield %inner : !async.token
  }
  %token = async.await %value : !async.value<!async.token>
  async.await %token : !async.token
  memref.dealloc %m : !m
  return
}
