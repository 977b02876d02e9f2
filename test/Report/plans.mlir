// Each kind of plan gives a page that accounts for all the buffers of its JSON.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = berth compile %s -o /dev/null
// RUN: %{compile} --entry calls -O1 --budget 1KiB --report calls.html --json calls.json
// RUN: %{compile} --entry calls -O0 --report heap.html --json heap.json
// RUN: %{compile} --entry reuse --report reuse.html --json reuse.json
// RUN: %{compile} --entry symbolic -O1 --report symbolic.html --json symbolic.json
// RUN: %{compile} --entry staged --scratchpad 1KiB --report staged.html --json staged.json
// RUN: %{compile} --entry empty --report empty.html --json empty.json
// RUN: berth compile %inputs/chain.mlir -o /dev/null --report rewritten.html --json rewritten.json
// RUN: %python %S/Inputs/plans.py %t

func.func private @use(memref<25xi32>)
func.func private @use_dynamic(memref<?xi32>, memref<?xi32>)

func.func private @callee() {
  %inner = memref.alloc() : memref<25xi32> loc("inner"("net.py":7:3))
  call @use(%inner) : (memref<25xi32>) -> ()
  return
}

func.func @calls() {
  %outer = memref.alloc() : memref<25xi32> loc("outer")
  call @use(%outer) : (memref<25xi32>) -> ()
  call @callee() : () -> ()
  call @use(%outer) : (memref<25xi32>) -> ()
  return
}

// 'early' is dead before the result is first written, so it lies there.
func.func @reuse() -> memref<25xi32> {
  %early = memref.alloc() : memref<25xi32> loc("early")
  call @use(%early) : (memref<25xi32>) -> ()
  %out = memref.alloc() : memref<25xi32> loc("out")
  call @use(%out) : (memref<25xi32>) -> ()
  return %out : memref<25xi32>
}

func.func @symbolic(%n: index) {
  %a = memref.alloc(%n) : memref<?xi32> loc("a")
  %b = memref.alloc(%n) : memref<?xi32> loc("b")
  call @use_dynamic(%a, %b) : (memref<?xi32>, memref<?xi32>) -> ()
  return
}

func.func @staged(%a: memref<50x40xi32>, %x: memref<40xi32>, %y: memref<50xi32>) {
  linalg.matvec ins(%a, %x : memref<50x40xi32>, memref<40xi32>) outs(%y : memref<50xi32>)
  return
}

func.func @empty() {
  return
}
