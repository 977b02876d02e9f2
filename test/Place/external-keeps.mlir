// An external function may keep a buffer until the program frees it, and may
// only lend its result. That holds when the planned program is planned again.

// DEFINE: %{run} = clang -O2 -w %S/Inputs/keeper.c %t.ll -o %t.exe && %t.exe | grep -x "18 7 7 7 7 7 13 5"
// RUN: berth compile -O0 %s --emit llvm -o %t.ll && %{run}
// RUN: berth compile -O1 %s --emit llvm -o %t.ll && %{run}
// RUN: berth compile %s -o %t.planned 2>&1 | not grep remark
// RUN: berth compile %t.planned --emit llvm -o %t.ll && %{run}

// After the free, its bytes serve again.
// RUN: berth compile -O1 %s --entry until_the_free -o /dev/null --json - | %plan \
// RUN:   'not share(table, during)' 'share(table, after)'

!m = memref<64xi32>
func.func private @keep(!m) attributes {llvm.emit_c_interface}
func.func private @look_up() -> i32 attributes {llvm.emit_c_interface}
func.func private @lend() -> (!m {berth.lent}) attributes {llvm.emit_c_interface}
func.func private @lend_tensor() -> (tensor<64xi32> {berth.lent}) attributes {llvm.emit_c_interface}

func.func private @first(%m: !m) -> i32 {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  return %v : i32
}

// The library sees 7 and then 8, though the program itself reads neither; and 3.
func.func @until_the_free() -> i32 {
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  %eight = arith.constant 8 : i32
  %table = memref.alloc() : !m loc("table")
  linalg.fill ins(%seven : i32) outs(%table : !m)
  call @keep(%table) : (!m) -> ()
  %during = memref.alloc() : !m loc("during")
  linalg.fill ins(%three : i32) outs(%during : !m)
  %x = call @look_up() : () -> i32
  linalg.fill ins(%eight : i32) outs(%table : !m)
  %y = call @look_up() : () -> i32
  memref.dealloc %table : !m
  %after = memref.alloc() : !m loc("after")
  memref.copy %during, %after : !m to !m
  %z = call @first(%after) : (!m) -> i32
  %partial = arith.addi %x, %y : i32
  %sum = arith.addi %partial, %z : i32
  return %sum : i32
}

func.func private @open() -> !m {
  %seven = arith.constant 7 : i32
  %table = memref.alloc() : !m
  linalg.fill ins(%seven : i32) outs(%table : !m)
  call @keep(%table) : (!m) -> ()
  return %table : !m
}

func.func private @close(%table: !m) {
  memref.dealloc %table : !m
  return
}

func.func private @look_up_with_scratch() -> i32 {
  %hundred = arith.constant 100 : i32
  %scratch = memref.alloc() : !m
  linalg.fill ins(%hundred : i32) outs(%scratch : !m)
  %x = call @look_up() : () -> i32
  %y = call @first(%scratch) : (!m) -> i32
  %least = arith.minsi %x, %y : i32
  return %least : i32
}

func.func @through_callees() -> i32 {
  %table = call @open() : () -> !m
  %x = call @look_up_with_scratch() : () -> i32
  call @close(%table) : (!m) -> ()
  return %x : i32
}

// A stack buffer lives to the end of its function, in the arena too.
func.func @on_the_stack() -> i32 {
  %seven = arith.constant 7 : i32
  %large = memref.alloca() : memref<1024xi32>
  %table = memref.reinterpret_cast %large to offset: [0], sizes: [64], strides: [1] : memref<1024xi32> to !m
  linalg.fill ins(%seven : i32) outs(%table : !m)
  call @keep(%table) : (!m) -> ()
  %x = call @look_up_with_scratch() : () -> i32
  return %x : i32
}

// That holds of one in a branch, too.
func.func @in_a_branch(%c: i1) -> i32 {
  %seven = arith.constant 7 : i32
  scf.if %c {
    %large = memref.alloca() : memref<1024xi32>
    %table = memref.reinterpret_cast %large to offset: [0], sizes: [64], strides: [1] : memref<1024xi32> to !m
    linalg.fill ins(%seven : i32) outs(%table : !m)
    func.call @keep(%table) : (!m) -> ()
  }
  %x = call @look_up_with_scratch() : () -> i32
  return %x : i32
}

func.func @through_a_table() -> i32 {
  %seven = arith.constant 7 : i32
  %table = memref.alloc() : !m
  linalg.fill ins(%seven : i32) outs(%table : !m)
  %slot = memref.alloca() : memref<!m>
  memref.store %table, %slot[] : memref<!m>
  %same = memref.load %slot[] : memref<!m>
  call @keep(%same) : (!m) -> ()
  %x = call @look_up_with_scratch() : () -> i32
  memref.dealloc %table : !m
  return %x : i32
}

func.func @by_ownership_op() -> i32 {
  %yes = arith.constant true
  %table = call @open() : () -> !m
  %x = call @look_up_with_scratch() : () -> i32
  bufferization.dealloc (%table : !m) if (%yes)
  return %x : i32
}

// Neither result is freed, and the library's table is not written: 5 + 8.
func.func @lent() -> i32 {
  %c0 = arith.constant 0 : index
  %eight = arith.constant 8 : i32
  %t = call @lend_tensor() : () -> tensor<64xi32>
  %changed = tensor.insert %eight into %t[%c0] : tensor<64xi32>
  %m = call @lend() : () -> !m
  %x = call @first(%m) : (!m) -> i32
  %y = tensor.extract %changed[%c0] : tensor<64xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
