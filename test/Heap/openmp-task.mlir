// The task may read its buffer until the wait, so the next buffer goes elsewhere.

// RUN: berth compile -O1 %s -o /dev/null --json - | %plan 'not share(b0, b1)'

func.func @main(%out: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %a = memref.alloc() : memref<8xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<8xf32>)
  omp.task {
    %v = memref.load %a[%c0] : memref<8xf32>
    memref.store %v, %out[%c0] : memref<2xf32>
    omp.terminator
  }
  %b = memref.alloc() : memref<8xf32>
  linalg.fill ins(%two : f32) outs(%b : memref<8xf32>)
  %w = memref.load %b[%c0] : memref<8xf32>
  memref.store %w, %out[%c1] : memref<2xf32>
  omp.taskwait
  memref.dealloc %a : memref<8xf32>
  return
}
