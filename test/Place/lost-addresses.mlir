// Addresses that get out of sight in ways that are easy to miss.

// RUN: berth-opt --berth-compile --verify-diagnostics=only-expected %s -o %t 2> /dev/null
// RUN: not grep -E 'memref.(view|dealloc)' %t

memref.global @kept : memref<index> = dense<0>
llvm.func @release(!llvm.ptr)

func.func @as_a_loop_variable(%end: index) {
  %c4 = arith.constant 4 : index
  %kept = memref.get_global @kept : memref<index>
  // expected-remark @+1 {{it escapes}}
  %m = memref.alloc() : memref<64xi32>
  // expected-note @+1 {{because of this}}
  %first = memref.extract_aligned_pointer_as_index %m : memref<64xi32> -> index
  scf.for %address = %first to %end step %c4 {
    memref.store %address, %kept[] : memref<index>
  }
  return
}

// The program has no free of its own, so this may be it.
func.func @to_what_looks_like_free() {
  // expected-remark @+1 {{its address may reach C's 'free'}}
  %m = memref.alloc() : memref<64xi32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<64xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  // expected-note @+1 {{because of this}}
  llvm.call @release(%pointer) : (!llvm.ptr) -> ()
  return
}
