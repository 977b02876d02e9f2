// A buffer whose address may reach C's `free` stays on the heap, and Berth adds
// no free of its own. That holds of one that a callee makes, too. It returns 3 + 4.

// RUN: %returns 7 %s
// RUN: berth compile %s -o %t 2>&1 | grep "remark: .*its address may reach C's 'free'" | count 2
// RUN: not grep -E 'memref.(view|dealloc)' %t

llvm.func @free(!llvm.ptr)

func.func private @release(%address: index) {
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  llvm.call @free(%pointer) : (!llvm.ptr) -> ()
  return
}

func.func private @make() -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  return %m : memref<i32>
}

func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %a = call @make() : () -> memref<i32>
  memref.store %three, %a[] : memref<i32>
  %x = memref.load %a[] : memref<i32>
  %address = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
  call @release(%address) : (index) -> ()

  %b = memref.alloc() : memref<i32>
  memref.store %four, %b[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %other = memref.extract_aligned_pointer_as_index %b : memref<i32> -> index
  %bits = arith.index_cast %other : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %deleter = llvm.mlir.addressof @free : !llvm.ptr
  llvm.call %deleter(%pointer) : !llvm.ptr, (!llvm.ptr) -> ()
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
