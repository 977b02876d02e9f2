// Where values and buffers would differ, a sequence stays a memref of memrefs,
// and behaves as one. Each function gives one digit.

// RUN: %returns 1234567 %s
// RUN: berth run %s --check 2>&1 | not grep warning
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl. --implicit-check-not=berth.seq
// CHECK: func.func @set(%{{.*}}: memref<?xmemref<?xi32>>,

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>
!strided = memref<?xi32, strided<[?], offset: ?>>
!far = memref<4xi32, 1>

func.func private @written_after_a_plain_store() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%eight : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  memref.store %x, %s[%c0] : !seq
  memref.store %one, %x[%c0] : !element
  %seen = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %seen[%c0] : !element
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return %digit : i32
}

// The insert also steps over an unset slot.
func.func private @written_through_a_plain_load() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%eight : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %loaded = memref.load %s[%c0] : !seq
  memref.store %two, %loaded[%c0] : !element
  %t = "krnl.seqinsert"(%x, %s, %c0) : (!element, !seq, index) -> !seq
  memref.store %eight, %loaded[%c0] : !element
  %moved = "krnl.seqextract"(%t, %c1) <{copy = 0 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %moved[%c0] : !element
  memref.dealloc %moved : !element
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  "krnl.seqdealloc"(%t) : (!seq) -> ()
  return %digit : i32
}

func.func private @stored_buffer_moves_out_and_is_written() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%eight : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  memref.store %x, %s[%c0] : !seq
  %moved = "krnl.seqextract"(%s, %c0) <{copy = 0 : ui1}> : (!seq, index) -> !element
  memref.store %three, %moved[%c0] : !element
  %digit = memref.load %x[%c0] : !element
  return %digit : i32
}

func.func @set(%s: !seq, %x: !element) {
  %c0 = arith.constant 0 : index
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  return
}

// The store still copies.
func.func private @public_function_changes_it() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%four : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  call @set(%s, %x) : (!seq, !element) -> ()
  memref.store %eight, %x[%c0] : !element
  %kept = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  %digit = memref.load %kept[%c0] : !element
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return %digit : i32
}

func.func @drop(%s: !seq) {
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return
}

func.func private @public_function_frees_it() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %x = memref.alloc(%c4) : !element
  linalg.fill ins(%five : i32) outs(%x : !element)
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %copy = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  call @drop(%s) : (!seq) -> ()
  %digit = memref.load %copy[%c0] : !element
  return %digit : i32
}

func.func private @elements_have_a_layout() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %six = arith.constant 6 : i32
  %c8 = arith.constant 8 : index
  %eight = arith.constant 8 : i32
  %x = memref.alloc(%c8) : !element
  linalg.fill ins(%eight : i32) outs(%x : !element)
  memref.store %six, %x[%c5] : !element
  %odd = memref.subview %x[%c1] [%c3] [%c2] : !element to !strided
  %s = "krnl.seqalloc"(%c1) : (index) -> memref<?x!strided>
  "krnl.seqstore"(%odd, %s, %c0) : (!strided, memref<?x!strided>, index) -> ()
  %copy = "krnl.seqextract"(%s, %c0) : (memref<?x!strided>, index) -> !strided
  %digit = memref.load %copy[%c2] : !strided
  "krnl.seqdealloc"(%s) : (memref<?x!strided>) -> ()
  return %digit : i32
}

func.func private @elements_have_a_memory_space() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %x = memref.alloc() : !far
  linalg.fill ins(%seven : i32) outs(%x : !far)
  %s = "krnl.seqalloc"(%c1) : (index) -> memref<?x!far>
  "krnl.seqstore"(%x, %s, %c0) : (!far, memref<?x!far>, index) -> ()
  %copy = "krnl.seqextract"(%s, %c0) : (memref<?x!far>, index) -> !far
  %digit = memref.load %copy[%c3] : !far
  "krnl.seqdealloc"(%s) : (memref<?x!far>) -> ()
  return %digit : i32
}

func.func @main() -> i32 {
  %d1 = call @written_after_a_plain_store() : () -> i32
  %d2 = call @written_through_a_plain_load() : () -> i32
  %d3 = call @stored_buffer_moves_out_and_is_written() : () -> i32
  %d4 = call @public_function_changes_it() : () -> i32
  %d5 = call @public_function_frees_it() : () -> i32
  %d6 = call @elements_have_a_layout() : () -> i32
  %d7 = call @elements_have_a_memory_space() : () -> i32
  %digits = vector.from_elements %d1, %d2, %d3, %d4, %d5, %d6, %d7 : vector<7xi32>
  %places = arith.constant dense<[1000000, 100000, 10000, 1000, 100, 10, 1]> : vector<7xi32>
  %terms = arith.muli %digits, %places : vector<7xi32>
  %result = vector.reduction <add>, %terms : vector<7xi32> into i32
  return %result : i32
}
