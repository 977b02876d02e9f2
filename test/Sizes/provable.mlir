// Each size depends on data, and all but the last can be shown to be small.

// RUN: %returns 1 %s
// RUN: berth compile -O1 --align 4 %s -o /dev/null --json - 2>%t | %plan \
// RUN:   'capped.bytes == 40 and remainder.bytes == 24 and tile.bytes == 16 and rest.bytes == 32' \
// RUN:   'triangle.bytes == 44' '{b.placement for b in buffers if b is not wild} == {"fixed"}' \
// RUN:   'wild.placement == "heap"'
// RUN: FileCheck %s < %t

// CHECK: remark: this 'memref<?xi32>' stays on the heap: its size depends on data, or grows in a loop; compute it from arguments, or cap it
// CHECK-NOT: remark

memref.global @size : memref<index> = dense<13>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %c12 = arith.constant 12 : index
  %cell = memref.get_global @size : memref<index>
  %n = memref.load %cell[] : memref<index>

  %atMostTen = arith.minui %n, %c10 : index
  %capped = memref.alloc(%atMostTen) : memref<?xi32> loc("capped")
  linalg.fill ins(%one : i32) outs(%capped : memref<?xi32>)
  %belowSeven = arith.remui %n, %c7 : index
  %remainder = memref.alloc(%belowSeven) : memref<?xi32> loc("remainder")
  linalg.fill ins(%one : i32) outs(%remainder : memref<?xi32>)
  scf.for %i = %c0 to %n step %c4 {
    %length = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %tile = memref.alloc(%length) : memref<?xi32> loc("tile")
    linalg.fill ins(%one : i32) outs(%tile : memref<?xi32>)
    // No range bounds this difference; the relation of its terms does.
    %end = affine.min affine_map<(i)[n] -> (i + 8, n)>(%i)[%n]
    %left = arith.subi %end, %i : index
    %rest = memref.alloc(%left) : memref<?xi32> loc("rest")
    linalg.fill ins(%one : i32) outs(%rest : memref<?xi32>)
  }
  scf.for %i = %c0 to %c12 step %c1 {
    %triangle = memref.alloc(%i) : memref<?xi32> loc("triangle")
    linalg.fill ins(%one : i32) outs(%triangle : memref<?xi32>)
  }
  %wild = memref.alloc(%n) : memref<?xi32> loc("wild")
  linalg.fill ins(%one : i32) outs(%wild : memref<?xi32>)
  %result = memref.load %wild[%c12] : memref<?xi32>
  return %result : i32
}
