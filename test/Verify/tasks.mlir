// Plans that would be right if each op were done when it returns.

// RUN: berth-opt --berth-verify --split-input-file --verify-diagnostics %s -o /dev/null

func.func @freed_before_the_wait(%device: memref<4xi8>) {
  // expected-error @+1 {{buffer 'a' is freed while a task may still use it}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  %t0 = gpu.wait async
  // expected-note @+1 {{no wait for this task is proven by then}}
  %t1 = gpu.memcpy async [%t0] %device, %a : memref<4xi8>, memref<4xi8>
  gpu.wait [%t0]
  // expected-note @+1 {{this is the free}}
  memref.dealloc %a {berth.free} : memref<4xi8>
  gpu.wait [%t1]
  return
}

// -----

func.func @next_iteration(%device: memref<4xi8>, %arena: memref<64xi8> {berth.arena}, %n: index) {
  %c0 = arith.constant 0 : index
  %t0 = gpu.wait async
  %last = affine.for %i = 0 to 2 iter_args(%t = %t0) -> !gpu.async.token {
    // expected-error @+2 {{buffer 'a' overlaps its own next instance while a task may still use it}}
    // expected-note @+1 {{this makes the next instance}}
    %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<4xi8>
    // expected-note @+1 {{no wait for this task}}
    %t1 = gpu.memcpy async [%t] %device, %a : memref<4xi8>, memref<4xi8>
    affine.yield %t1 : !gpu.async.token
  }
  gpu.wait [%last]
  return
}

// -----

func.func private @spawn(%m: memref<4xi8>, %byte: i8) {
  omp.task {
    linalg.fill ins(%byte : i8) outs(%m : memref<4xi8>)
    omp.terminator
  }
  return
}

func.func @returns_first(%arena: memref<64xi8> {berth.arena}, %byte: i8) {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{buffer 'a' loses its place while a task may still use it}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<4xi8>
  // expected-note @+1 {{no wait for this task}}
  call @spawn(%a, %byte) : (memref<4xi8>, i8) -> ()
  // expected-note @+1 {{its function returns here}}
  return
}

// -----

!shared = memref<64xi8, #gpu.address_space<workgroup>>

// expected-error @+1 {{the arena holds other buffers in memory that the threads of a workgroup share}}
func.func @shared(%arena: !shared {berth.arena}) {
  %a = memref.alloc() {berth.buffer = "a"} : !shared
  // expected-error @+1 {{buffer 'a' is freed, though the threads of a workgroup share it}}
  memref.dealloc %a {berth.free} : !shared
  return
}
