// What onnx-mlir leaves in a program that it has not canonicalized. Each function
// gives one digit.

// RUN: %returns 123456 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl. --implicit-check-not=memref.copy
// CHECK: berth.seq.slots

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func private @empty_sequence_has_no_rank() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  %none = "krnl.seqalloc"() : () -> memref<0xmemref<*xi32>>
  %n = memref.dim %none, %c0 : memref<0xmemref<*xi32>>
  %length = arith.addi %n, %c1 : index
  %s = "krnl.seqalloc"(%length) : (index) -> !seq
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  "krnl.seqstore"(%x, %s, %n) : (!element, !seq, index) -> ()
  %y = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %y[%c0] : !element
  return %digit : i32
}

func.func private @length_is_a_symbol_within_a_loop() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %s = "krnl.seqalloc"(%c3) : (index) -> !seq
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%two : i32) outs(%x : !element)
  affine.for %round = 0 to 2 {
    %n = memref.dim %s, %c0 : !seq
    affine.for %i = 0 to %n {
      "krnl.seqstore"(%x, %s, %i) : (!element, !seq, index) -> ()
    }
  }
  %y = "krnl.seqextract"(%s, %c2) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %y[%c0] : !element
  return %digit : i32
}

func.func private @casts_cancel() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %c4 = arith.constant 4 : index
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%three : i32) outs(%x : !element)
  %tensor = builtin.unrealized_conversion_cast %x : !element to tensor<?xi32>
  %same_x = builtin.unrealized_conversion_cast %tensor : tensor<?xi32> to !element
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  %same_s = builtin.unrealized_conversion_cast %s : !seq to !seq
  "krnl.seqstore"(%same_x, %same_s, %c0) : (!element, !seq, index) -> ()
  %y = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %y[%c0] : !element
  return %digit : i32
}

func.func private @insert_widens_the_type() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32
  %x = memref.alloc() : memref<3xi32>
  linalg.fill ins(%four : i32) outs(%x : memref<3xi32>)
  %y = memref.alloc(%c2) : !element
  linalg.fill ins(%eight : i32) outs(%y : !element)
  %s = "krnl.seqalloc"() : () -> memref<1xmemref<3xi32>>
  "krnl.seqstore"(%x, %s, %c0) : (memref<3xi32>, memref<1xmemref<3xi32>>, index) -> ()
  %t = "krnl.seqinsert"(%y, %s, %c0) : (!element, memref<1xmemref<3xi32>>, index) -> !seq
  %z = "krnl.seqextract"(%t, %c1) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %z[%c2] : !element
  return %digit : i32
}

func.func private @region_has_an_affine_op_without_symbols() -> i32 {
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %square = memref.alloc() : memref<2x2xi32>
  affine.for %i = 0 to 4 {
    "krnl.region"() ({
      %row, %column = affine.delinearize_index %i into (2, 2) : index, index
      memref.store %five, %square[%row, %column] : memref<2x2xi32>
    }) : () -> ()
  }
  %digit = memref.load %square[%c1, %c1] : memref<2x2xi32>
  return %digit : i32
}

func.func private @loop_that_never_runs_is_out_of_range() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %six = arith.constant 6 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%six : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  affine.for %i = 2 to 1 {
    "krnl.seqstore"(%x, %s, %i) : (!element, !seq, index) -> ()
  }
  %y = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %y[%c0] : !element
  return %digit : i32
}

func.func @main() -> i32 {
  %d1 = call @empty_sequence_has_no_rank() : () -> i32
  %d2 = call @length_is_a_symbol_within_a_loop() : () -> i32
  %d3 = call @casts_cancel() : () -> i32
  %d4 = call @insert_widens_the_type() : () -> i32
  %d5 = call @region_has_an_affine_op_without_symbols() : () -> i32
  %d6 = call @loop_that_never_runs_is_out_of_range() : () -> i32
  %digits = vector.from_elements %d1, %d2, %d3, %d4, %d5, %d6 : vector<6xi32>
  %places = arith.constant dense<[100000, 10000, 1000, 100, 10, 1]> : vector<6xi32>
  %terms = arith.muli %digits, %places : vector<6xi32>
  %result = vector.reduction <add>, %terms : vector<6xi32> into i32
  return %result : i32
}
