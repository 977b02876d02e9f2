// Slots hold values: no write to what was stored or extracted shows in them, and
// an insert leaves its operand as it was. Each function gives one digit.

// RUN: %returns 1234567 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl. --implicit-check-not=xmemref
// CHECK: berth.seq.slots

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func private @source_is_written() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%one : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  memref.store %eight, %x[%c0] : !element
  %kept = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %kept[%c0] : !element
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return %digit : i32
}

// Without the attribute, an extract copies.
func.func private @extract_is_written() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%two : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %copy = "krnl.seqextract"(%s, %c0) : (!seq, index) -> !element
  memref.store %eight, %copy[%c0] : !element
  memref.dealloc %copy : !element
  %kept = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %kept[%c0] : !element
  return %digit : i32
}

func.func private @shared_element_moves_out_and_is_written() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%three : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  %t = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %shared = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  "krnl.seqstore"(%shared, %t, %c0) : (!element, !seq, index) -> ()
  %moved = "krnl.seqextract"(%s, %c0) <{copy = 0 : ui1}> : (!seq, index) -> !element
  memref.store %eight, %moved[%c0] : !element
  %kept = "krnl.seqextract"(%t, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %kept[%c0] : !element
  return %digit : i32
}

func.func private @load_outlives_its_slot() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%four : i32) outs(%x : !element)
  %y = memref.alloc(%c4) : !element
  linalg.fill ins(%eight : i32) outs(%y : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %loaded = memref.load %s[%c0] : !seq
  "krnl.seqstore"(%y, %s, %c0) : (!element, !seq, index) -> ()
  "krnl.seqstore"(%y, %s, %c0) : (!element, !seq, index) -> ()
  %digit = memref.load %loaded[%c0] : !element
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return %digit : i32
}

// The old first element, 2, is at 0 in %s and at 1 in %t, which is 1 longer.
func.func private @insert_makes_another() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%two : i32) outs(%x : !element)
  %y = memref.alloc(%c2) : !element
  linalg.fill ins(%eight : i32) outs(%y : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %t = "krnl.seqinsert"(%y, %s, %c0) : (!element, !seq, index) -> !seq
  %before = memref.dim %s, %c0 : !seq
  %after = memref.dim %t, %c0 : !seq
  %growth = arith.subi %after, %before : index
  %old = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %shifted = "krnl.seqextract"(%t, %c1) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %a = memref.load %old[%c0] : !element
  %b = memref.load %shifted[%c0] : !element
  %c = arith.index_cast %growth : index to i32
  %ab = arith.addi %a, %b : i32
  %digit = arith.addi %ab, %c : i32
  return %digit : i32
}

func.func private @set(%s: !seq, %x: !element) {
  %c0 = arith.constant 0 : index
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  return
}

// A static type gives the length, and all names of a sequence see a store.
func.func private @callee_stores_through_a_cast() -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %six = arith.constant 6 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%six : i32) outs(%x : !element)
  %fixed = "krnl.seqalloc"() : () -> memref<1x!element>
  %open = memref.cast %fixed : memref<1x!element> to !seq
  call @set(%open, %x) : (!seq, !element) -> ()
  %loaded = affine.load %fixed[0] : memref<1x!element>
  %digit = memref.load %loaded[%c0] : !element
  return %digit : i32
}

// An element has the type of its slot, and keeps its own size.
func.func private @plain_ops_alone_fill_it() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c2) : !element
  linalg.fill ins(%eight : i32) outs(%x : !element)
  %y = memref.alloc() : memref<5xi32>
  linalg.fill ins(%eight : i32) outs(%y : memref<5xi32>)
  %s = memref.alloc(%c2) : !seq
  memref.store %x, %s[%c0] : !seq
  "krnl.seqstore"(%y, %s, %c1) : (memref<5xi32>, !seq, index) -> ()
  %first = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %second = "krnl.seqextract"(%s, %c1) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %a = memref.dim %first, %c0 : !element
  %b = memref.dim %second, %c0 : !element
  %sizes = arith.addi %a, %b : index
  %digit = arith.index_cast %sizes : index to i32
  memref.dealloc %s : !seq
  return %digit : i32
}

func.func @main() -> i32 {
  %d1 = call @source_is_written() : () -> i32
  %d2 = call @extract_is_written() : () -> i32
  %d3 = call @shared_element_moves_out_and_is_written() : () -> i32
  %d4 = call @load_outlives_its_slot() : () -> i32
  %d5 = call @insert_makes_another() : () -> i32
  %d6 = call @callee_stores_through_a_cast() : () -> i32
  %d7 = call @plain_ops_alone_fill_it() : () -> i32
  %digits = vector.from_elements %d1, %d2, %d3, %d4, %d5, %d6, %d7 : vector<7xi32>
  %places = arith.constant dense<[1000000, 100000, 10000, 1000, 100, 10, 1]> : vector<7xi32>
  %terms = arith.muli %digits, %places : vector<7xi32>
  %result = vector.reduction <add>, %terms : vector<7xi32> into i32
  return %result : i32
}
