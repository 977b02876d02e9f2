// A transfer is over before its tag goes out of scope, wherever its wait stands.

// RUN: berth compile -O1 %s -o /dev/null --json - | %plan '{b.placement for b in buffers} == {"fixed"}'
// RUN: berth run --check --dma copy %s | grep -x 16

func.func @main(%n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1.0 : f32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %one) -> f32 {
    %a = memref.alloc() : memref<8xf32>
    linalg.fill ins(%s : f32) outs(%a : memref<8xf32>)
    %f = memref.alloc() : memref<8xf32, 1>
    %t = memref.alloc() : memref<2xi32>
    scf.for %j = %c0 to %c8 step %c8 {
      memref.dma_start %a[%j], %f[%j], %c8, %t[%c0] : memref<8xf32>, memref<8xf32, 1>, memref<2xi32>
    }
    memref.dma_wait %t[%c0], %c8 : memref<2xi32>
    %v = memref.load %f[%c0] : memref<8xf32, 1>
    %w = arith.addf %v, %v : f32
    scf.yield %w : f32
  }
  return %r : f32
}
