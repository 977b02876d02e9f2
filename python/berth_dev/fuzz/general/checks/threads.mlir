// What threads.py adds to a program: the function that it runs, and the allocator of memrefs,
// which counts blocks and poisons them. The runtimes allocate elsewhere.

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @malloc_usable_size(!llvm.ptr) -> i64
llvm.func @free(!llvm.ptr)
llvm.func @usleep(i32)
llvm.func @printI64(i64)
llvm.func @printNewline()

llvm.mlir.global internal @live_blocks(0 : i64) : i64

// Adds to the count of blocks, and returns the count before.
llvm.func @count_blocks(%change: i64) -> i64 {
  %count = llvm.mlir.addressof @live_blocks : !llvm.ptr
  %before = llvm.atomicrmw add %count, %change seq_cst : !llvm.ptr, i64
  llvm.return %before : i64
}

llvm.func @_mlir_memref_to_llvm_alloc(%size: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %before = llvm.call @count_blocks(%one) : (i64) -> i64
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %block : !llvm.ptr
}

// MALLOC_PERTURB_ would miss the small blocks, which glibc keeps in a cache.
llvm.func @_mlir_memref_to_llvm_free(%block: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %is_null = llvm.icmp "eq" %block, %null : !llvm.ptr
  llvm.cond_br %is_null, ^done, ^free
^free:
  %poison = llvm.mlir.constant(0x5A : i8) : i8
  %size = llvm.call @malloc_usable_size(%block) : (!llvm.ptr) -> i64
  "llvm.intr.memset"(%block, %poison, %size) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  llvm.call @free(%block) : (!llvm.ptr) -> ()
  %less = llvm.mlir.constant(-1 : i64) : i64
  %before = llvm.call @count_blocks(%less) : (i64) -> i64
  llvm.br ^done
^done:
  llvm.return
}

func.func @harness() {
  // CALL
  llvm.call @printI64(%sum) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  %zero = arith.constant 0 : i64
  %blocks = llvm.call @count_blocks(%zero) : (i64) -> i64
  llvm.call @printI64(%blocks) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  return
}
