// What stock deallocation leaves is placed afresh, though its frees may also be of
// the argument. Once lowered, they go through a helper that stores addresses, and
// they are left as they are. Neither way leaks.

// RUN: mlir-opt --ownership-based-buffer-deallocation %s -o %t.ops
// RUN: %allocates 2 %t.ops
// RUN: mlir-opt --buffer-deallocation-pipeline %s | berth run --check - 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=leaves

func.func private @g(%c: i1, %x: memref<8xf32>) -> memref<8xf32> {
  %one = arith.constant 3.0 : f32
  %r = scf.if %c -> memref<8xf32> {
    %a = memref.alloc() : memref<8xf32>
    linalg.fill ins(%one : f32) outs(%a : memref<8xf32>)
    scf.yield %a : memref<8xf32>
  } else { scf.yield %x : memref<8xf32> }
  return %r : memref<8xf32>
}
func.func @main(%x: memref<8xf32>, %n: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x, %u = %x) -> (memref<8xf32>, memref<8xf32>) {
    %c = arith.cmpi ult, %i, %c2 : index
    %g = func.call @g(%c, %t) : (i1, memref<8xf32>) -> memref<8xf32>
    %a = memref.alloc() : memref<8xf32>
    linalg.add ins(%g, %u : memref<8xf32>, memref<8xf32>) outs(%a : memref<8xf32>)
    %s = arith.select %c, %g, %u : memref<8xf32>
    scf.yield %a, %s : memref<8xf32>, memref<8xf32>
  }
  return %r#0 : memref<8xf32>
}

// CHECK: check passed
