// A public function that only reads a sequence works on slots, and keeps its
// signature, static length included.

// RUN: %returns 5 %s
// RUN: berth-opt --berth-import %s | grep berth.seq.at
// RUN: berth compile %s | FileCheck %s
// CHECK: func.func @last(%{{[^:]*}}: memref<2xmemref<?xi32>>{{.*}}) -> {{\(?}}memref<1xmemref<?xi32>>

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func @last(%s: memref<2x!element>) -> memref<1x!element> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = "krnl.seqalloc"(%c1) : (index) -> memref<1x!element>
  %x = affine.load %s[1] : memref<2x!element>
  "krnl.seqstore"(%x, %t, %c0) : (!element, memref<1x!element>, index) -> ()
  return %t : memref<1x!element>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%five : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> memref<2x!element>
  "krnl.seqstore"(%x, %s, %c1) : (!element, memref<2x!element>, index) -> ()
  %t = call @last(%s) : (memref<2x!element>) -> memref<1x!element>
  %y = affine.load %t[0] : memref<1x!element>
  %result = memref.load %y[%c0] : !element
  return %result : i32
}
