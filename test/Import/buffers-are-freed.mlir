// Berth cannot follow the buffers of a memref of memrefs round a loop, so there
// `seqdealloc` frees them. Unset slots are stepped over, whatever made the
// sequence. It returns 8 + 7, the 7 from position -1.

// RUN: %returns 15 %s
// RUN: berth run %s --check 2>&1 | not grep warning

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %last = arith.constant -1 : index
  %unset = memref.alloc(%c1) : !seq
  %all = scf.for %i = %c1 to %c4 step %c1 iter_args(%shorter = %unset) -> !seq {
    %x = memref.alloc(%c4) : !element
    linalg.fill ins(%seven : i32) outs(%x : !element)
    %longer = "krnl.seqinsert"(%x, %shorter, %i) : (!element, !seq, index) -> !seq
    "krnl.seqdealloc"(%shorter) : (!seq) -> ()
    scf.yield %longer : !seq
  }
  %loaded = memref.load %all[%c1] : !seq
  memref.store %eight, %loaded[%c0] : !element
  %x = "krnl.seqextract"(%all, %c1) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %y = "krnl.seqextract"(%all, %last) <{copy = 1 : ui1}> : (!seq, index) -> !element
  "krnl.seqdealloc"(%all) : (!seq) -> ()
  %a = memref.load %x[%c0] : !element
  %b = memref.load %y[%c0] : !element
  %result = arith.addi %a, %b : i32
  return %result : i32
}
