// The callee never takes the branch that allocates. Its caller cannot free what it
// is given, so it must not allocate for that branch either.

// RUN: berth run --check %s 2>&1 | grep -E "^planned .* in 0 allocations"

memref.global "private" @keep : memref<1xmemref<8xf32>> = uninitialized
func.func private @cached(%c: i1, %x: memref<8xf32>) -> memref<8xf32> {
  %r = scf.if %c -> memref<8xf32> {
    %a = memref.alloc() : memref<8xf32>
    scf.yield %a : memref<8xf32>
  } else { scf.yield %x : memref<8xf32> }
  return %r : memref<8xf32>
}
func.func @main(%x: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @keep : memref<1xmemref<8xf32>>
  scf.for %i = %c0 to %n step %c1 {
    %c = arith.cmpi eq, %i, %n : index
    %r = func.call @cached(%c, %x) : (i1, memref<8xf32>) -> memref<8xf32>
    memref.store %r, %g[%c0] : memref<1xmemref<8xf32>>
  }
  return
}
