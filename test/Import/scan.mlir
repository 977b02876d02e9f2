// A loop gathers rows of a dynamic width, and moves them into one matrix. Each
// body is a region whose `affine` ops have symbols of their own. Row i is the
// input times i, so row 2 ends in 2 * 7.

// RUN: %returns 14 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not='"krnl.'
// CHECK: berth.seq.slots
// CHECK: affine.for
// CHECK-NOT: affine.
// CHECK: scf.for
// CHECK: berth.seq.store
// CHECK: berth.seq.unset

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func private @rows(%trips: memref<i64>, %x: !element) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %wide = affine.load %trips[] : memref<i64>
  %n = arith.index_cast %wide : i64 to index
  %rows = memref.alloc(%n) {alignment = 16} : !seq
  affine.for %i = 0 to %n {
    "krnl.region"() ({
      %factor = arith.index_cast %i : index to i32
      %width = memref.dim %x, %c0 : !element
      %row = memref.alloc(%width) : !element
      affine.for %j = 0 to %width {
        %given = affine.load %x[%j] : !element
        %scaled = arith.muli %given, %factor : i32
        affine.store %scaled, %row[%j] : !element
      }
      "krnl.seqstore"(%row, %rows, %i) : (!element, !seq, index) -> ()
    }) : () -> ()
  }
  %first = affine.load %rows[0] : !seq
  %columns = memref.dim %first, %c0 : !element
  %matrix = memref.alloc(%n, %columns) : memref<?x?xi32>
  affine.for %i = 0 to %n {
    "krnl.region"() ({
      %row = "krnl.seqextract"(%rows, %i) <{copy = 0 : ui1}> : (!seq, index) -> !element
      %width = memref.dim %row, %c0 : !element
      affine.for %j = 0 to %width {
        %value = affine.load %row[%j] : !element
        affine.store %value, %matrix[%i, %j] : memref<?x?xi32>
      }
    }) : () -> ()
  }
  return %matrix : memref<?x?xi32>
}

func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  %trips = "krnl.global"() <{name = "trips", shape = [], value = dense<3> : tensor<i64>}> : () -> memref<i64>
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%seven : i32) outs(%x : !element)
  %matrix = call @rows(%trips, %x) : (memref<i64>, !element) -> memref<?x?xi32>
  %result = memref.load %matrix[%c2, %c3] : memref<?x?xi32>
  return %result : i32
}
