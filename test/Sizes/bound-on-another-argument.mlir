// That an i32 is below 2^31 is no bound to reserve room for.

// RUN: berth compile -O1 %s --bound 0:0=8 -o /dev/null --json - | %plan 'arena_bytes is None'
// RUN: berth compile -O1 %s --bound 0:0=8,1=2 -o /dev/null --json - | %plan 'arena_bytes == 8 * 2 * 4'

func.func @main(%x: memref<?xf32>, %k: i32) -> f32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %m = arith.index_cast %k : i32 to index
  %a = memref.alloc(%n, %m) : memref<?x?xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<?x?xf32>)
  %v = memref.load %a[%c0, %c0] : memref<?x?xf32>
  return %v : f32
}
