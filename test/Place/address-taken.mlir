// A buffer whose address is taken lives to the end of its function, since a
// pointer may reach it unseen. It returns 8 - 1.

// RUN: %returns 7 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan 'not share(pointed, later)'

func.func @main() -> i32 {
  %eight = arith.constant 8 : i32
  %one = arith.constant 1 : i32
  %pointed = memref.alloc() : memref<i32> loc("pointed")
  memref.store %eight, %pointed[] : memref<i32>
  %address = memref.extract_aligned_pointer_as_index %pointed : memref<i32> -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %later = memref.alloc() : memref<i32> loc("later")
  memref.store %one, %later[] : memref<i32>
  %y = memref.load %later[] : memref<i32>
  %x = llvm.load %pointer : !llvm.ptr -> i32
  %difference = arith.subi %x, %y : i32
  return %difference : i32
}
