// A bad position or an unset slot stops the program, in slots and in a memref of
// memrefs alike.

// DEFINE: %{stops} = %exits 1 berth run %s --entry
// RUN: %{stops} reads_past_the_end 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %{stops} stores_past_the_end 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %{stops} inserts_past_the_end 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %{stops} reads_unset 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: %{stops} reads_what_moved_out 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: %{stops} stores_another_shape 2>&1 | FileCheck %s --check-prefix=SHAPE
// RUN: %{stops} plain_reads_past_the_end 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %{stops} plain_reads_unset 2>&1 | FileCheck %s --check-prefix=UNSET
// RUN: %{stops} plain_stores_another_shape 2>&1 | FileCheck %s --check-prefix=SHAPE

// RANGE: berth: a position is out of range for its sequence
// UNSET: berth: an unset slot of a sequence is read
// SHAPE: berth: an element of a sequence does not have the shape of its type

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

// Gives %number in a way that the compiler does not follow.
memref.global "private" @nothing : memref<index> = dense<0>
func.func private @hidden(%number: index) -> index {
  %variable = memref.get_global @nothing : memref<index>
  %nothing = memref.load %variable[] : memref<index>
  %same = arith.addi %number, %nothing : index
  return %same : index
}

// In two slots, stores at %put, moves out at %take, and inserts at %add.
func.func private @slots(%put: index, %take: index, %add: index) -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  %i = call @hidden(%put) : (index) -> index
  %j = call @hidden(%take) : (index) -> index
  %k = call @hidden(%add) : (index) -> index
  "krnl.seqstore"(%x, %s, %i) : (!element, !seq, index) -> ()
  %moved = "krnl.seqextract"(%s, %j) <{copy = 0 : ui1}> : (!seq, index) -> !element
  %t = "krnl.seqinsert"(%moved, %s, %k) : (!element, !seq, index) -> !seq
  %y = "krnl.seqextract"(%t, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %result = memref.load %y[%c0] : !element
  return %result : i32
}

func.func @reads_past_the_end() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %result = call @slots(%c0, %c2, %c0) : (index, index, index) -> i32
  return %result : i32
}

func.func @stores_past_the_end() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %result = call @slots(%c2, %c0, %c0) : (index, index, index) -> i32
  return %result : i32
}

func.func @inserts_past_the_end() -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %result = call @slots(%c0, %c0, %c3) : (index, index, index) -> i32
  return %result : i32
}

func.func @reads_unset() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = call @slots(%c0, %c1, %c0) : (index, index, index) -> i32
  return %result : i32
}

// The element goes back in at the end, so the first slot stays unset.
func.func @reads_what_moved_out() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %result = call @slots(%c0, %c0, %c2) : (index, index, index) -> i32
  return %result : i32
}

func.func @stores_another_shape() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %size = call @hidden(%c2) : (index) -> index
  %x = memref.alloc(%size) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  %s = "krnl.seqalloc"() : () -> memref<1xmemref<4xi32>>
  "krnl.seqstore"(%x, %s, %c0) : (!element, memref<1xmemref<4xi32>>, index) -> ()
  %y = affine.load %s[0] : memref<1xmemref<4xi32>>
  %result = affine.load %y[0] : memref<4xi32>
  return %result : i32
}

func.func private @plain(%take: index) -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %loaded = memref.load %s[%c0] : !seq
  memref.store %two, %loaded[%c0] : !element
  %i = call @hidden(%take) : (index) -> index
  %y = "krnl.seqextract"(%s, %i) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %result = memref.load %y[%c0] : !element
  return %result : i32
}

func.func @plain_reads_past_the_end() -> i32 {
  %c2 = arith.constant 2 : index
  %result = call @plain(%c2) : (index) -> i32
  return %result : i32
}

func.func @plain_reads_unset() -> i32 {
  %c1 = arith.constant 1 : index
  %result = call @plain(%c1) : (index) -> i32
  return %result : i32
}

func.func @plain_stores_another_shape() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %size = call @hidden(%c2) : (index) -> index
  %x = memref.alloc(%size) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  %s = "krnl.seqalloc"() : () -> memref<1xmemref<4xi32>>
  "krnl.seqstore"(%x, %s, %c0) : (!element, memref<1xmemref<4xi32>>, index) -> ()
  %loaded = affine.load %s[0] : memref<1xmemref<4xi32>>
  affine.store %two, %loaded[1] : memref<4xi32>
  %result = affine.load %loaded[0] : memref<4xi32>
  return %result : i32
}
