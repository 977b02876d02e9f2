// Work on a device holds a buffer of the host until a wait that covers it.

// RUN: bash %S/Inputs/held.sh %s '^ *(gpu.wait|acc.wait|nvgpu.device_async_wait)'

!m = memref<64xi32>
func.func private @use(!m)
func.func private @use_both(!m, !m)

func.func @token_chain(%device: !m) {
  %held = memref.alloc() : !m loc("held")
  %t0 = gpu.wait async
  %t1 = gpu.memcpy async [%t0] %device, %held : !m, !m
  %t2 = gpu.wait async [%t1]
  gpu.wait [%t0]
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  gpu.wait [%t2]
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @launch() {
  %held = memref.alloc() : !m loc("held")
  %c1 = arith.constant 1 : index
  %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%x, %y, %z) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %v = memref.load %held[%x] : !m
    memref.store %v, %held[%y] : !m
    gpu.terminator
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  gpu.wait [%t]
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @memset(%byte: i32) {
  %held = memref.alloc() : !m loc("held")
  %t0 = gpu.wait async
  %t1 = gpu.memset async [%t0] %held, %byte : !m, i32
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  gpu.wait [%t1]
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @all_queues() {
  %held = memref.alloc() : !m loc("held")
  acc.serial async {
    func.call @use(%held) : (!m) -> ()
    acc.yield
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  acc.wait
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

// Neither a wait on another queue nor an asynchronous one will do.
func.func @one_queue() {
  %held = memref.alloc() : !m loc("held")
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  acc.parallel async(%one : i32) {
    func.call @use(%held) : (!m) -> ()
    acc.yield
  }
  acc.wait(%two : i32)
  acc.wait async
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  %same = arith.constant 1 : i32
  acc.wait(%same : i32)
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

// The first wait lets one group go on.
func.func @copy_group(%shared: memref<64xi32, 3>) {
  %held = memref.alloc() : !m loc("held")
  %c0 = arith.constant 0 : index
  %t = nvgpu.device_async_copy %held[%c0], %shared[%c0], 4 : !m to memref<64xi32, 3>
  %group = nvgpu.device_async_create_group %t
  nvgpu.device_async_wait %group {numGroups = 1 : i32}
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  nvgpu.device_async_wait %group
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}
