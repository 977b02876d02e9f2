// The tasks are awaited after the loop, so each keeps its buffer beyond its
// iteration, which reads it too. None may be reused or freed there.

// RUN: berth compile %s 2>%t | not grep -E 'memref.(view|dealloc)'
// RUN: grep "remark: Berth does not free this" %t

func.func @main(%out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %g = async.create_group %c4 : !async.group
  scf.for %i = %c0 to %c4 step %c1 {
    %a = memref.alloc() : memref<8xf32>
    %k = arith.index_cast %i : index to i32
    %f = arith.sitofp %k : i32 to f32
    linalg.fill ins(%f : f32) outs(%a : memref<8xf32>)
    %t = async.execute {
      %v = memref.load %a[%c0] : memref<8xf32>
      memref.store %v, %out[%i] : memref<4xf32>
      async.yield
    }
    %seen = memref.load %a[%c1] : memref<8xf32>
    vector.print %seen : f32
    %r = async.add_to_group %t, %g : !async.token
  }
  async.await_all %g
  return
}
