// A public function keeps its signature and an arena of its own for callers
// from outside. The module's own calls share their caller's.

// RUN: %returns 16 %s
// RUN: %allocates 1 %s
// RUN: %allocates 2 %s -O1 --entry quadruple
// RUN: berth compile -O1 %s | FileCheck %s

// CHECK: func.func @quadruple(%arg0: memref<100xi32>) -> memref<100xi32>
// CHECK-NOT: memref.get_global

func.func @quadruple(%in: memref<100xi32>) -> memref<100xi32> {
  %half = memref.alloc() : memref<100xi32> loc("half")
  %out = memref.alloc() : memref<100xi32> loc("out")
  linalg.add ins(%in, %in : memref<100xi32>, memref<100xi32>) outs(%half : memref<100xi32>)
  linalg.add ins(%half, %half : memref<100xi32>, memref<100xi32>) outs(%out : memref<100xi32>)
  return %out : memref<100xi32>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<100xi32> loc("a")
  linalg.fill ins(%one : i32) outs(%a : memref<100xi32>)
  %b = call @quadruple(%a) : (memref<100xi32>) -> memref<100xi32>
  %c = call @quadruple(%b) : (memref<100xi32>) -> memref<100xi32>
  %result = memref.load %c[%c1] : memref<100xi32>
  return %result : i32
}
