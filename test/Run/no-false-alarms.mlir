// A check passes a right program, whatever it leaves open.

// RUN: split-file %s %t
// DEFINE: %{passes} = berth run --check
// DEFINE: %{with} = 2>&1 | FileCheck %s --implicit-check-not=warning --check-prefix

//--- fast.mlir
// LLVM may sum in another order in one of the two programs.
// RUN: for level in -O1 -O2 -Oz; do %{passes} %t/fast.mlir $level %{with} PASSES || exit 1; done
// PASSES: check passed
func.func @main(%x: tensor<16x512xf32>) -> tensor<16xf32> {
  %zeros = arith.constant dense<0.0> : tensor<16xf32>
  %waves = math.cos %x : tensor<16x512xf32>
  %sums = linalg.reduce ins(%waves : tensor<16x512xf32>) outs(%zeros : tensor<16xf32>) dimensions = [1]
    (%a: f32, %b: f32) {
      %c = arith.addf %a, %b fastmath<reassoc> : f32
      linalg.yield %c : f32
    }
  return %sums : tensor<16xf32>
}

//--- unwritten.mlir
// Three elements of the result and one of a stack buffer are never written.
// RUN: %{passes} %t/unwritten.mlir -O1 --io arena %{with} UNWRITTEN
// UNWRITTEN: warning: the check leaves out {{[34]}} values that the unplanned program does not determine
// UNWRITTEN: check passed
func.func @main(%x: memref<4xi32>) -> (memref<4xi32>, i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = memref.load %x[%c1] : memref<4xi32>
  %r = memref.alloc() : memref<4xi32>
  memref.store %first, %r[%c1] : memref<4xi32>
  %stack = memref.alloca() : memref<4000xi32>
  %at = arith.index_cast %first : i32 to index
  %past = arith.addi %at, %c1 : index
  memref.store %first, %stack[%at] : memref<4000xi32>
  %junk = memref.load %stack[%past] : memref<4000xi32>
  return %r, %junk : memref<4xi32>, i32
}

//--- kept.mlir
// One block is reached from a global through another, one is returned as an
// address, and one is left in an argument.
// RUN: %{passes} %t/kept.mlir 2>&1 | grep 'check passed'
llvm.func @malloc(i64) -> !llvm.ptr
llvm.mlir.global internal @head() : !llvm.ptr
func.func @main(%out: memref<i64>) -> i64 {
  %bytes = arith.constant 24 : i64
  %outer = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %inner = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %middle = llvm.getelementptr %inner[5] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %middle, %outer : !llvm.ptr, !llvm.ptr
  %head = llvm.mlir.addressof @head : !llvm.ptr
  llvm.store %outer, %head : !llvm.ptr, !llvm.ptr
  %given = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %left = llvm.ptrtoint %given : !llvm.ptr to i64
  memref.store %left, %out[] : memref<i64>
  %last = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %address = llvm.ptrtoint %last : !llvm.ptr to i64
  return %address : i64
}

//--- library.mlir
// The C library has more ways to allocate, and numbers that seem random.
// RUN: %{passes} %t/library.mlir %{with} LIBRARY
// LIBRARY: check passed
// LIBRARY: {{^}}65{{$}}
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
llvm.func @strdup(!llvm.ptr) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @rand() -> i32
func.func @main() -> (i8, i32) {
  %two = arith.constant 2 : i64
  %many = arith.constant 5000 : i64
  %letter = arith.constant 65 : i8
  %small = llvm.call @calloc(%two, %two) : (i64, i64) -> !llvm.ptr
  llvm.store %letter, %small : i8, !llvm.ptr
  %large = llvm.call @realloc(%small, %many) : (!llvm.ptr, i64) -> !llvm.ptr
  %copy = llvm.call @strdup(%large) : (!llvm.ptr) -> !llvm.ptr
  %first = llvm.load %copy : !llvm.ptr -> i8
  llvm.call @free(%large) : (!llvm.ptr) -> ()
  llvm.call @free(%copy) : (!llvm.ptr) -> ()
  %any = llvm.call @rand() : () -> i32
  return %first, %any : i8, i32
}

//--- prints.mlir
// What it prints appears once. The address that printMemref shows may differ.
// RUN: %{passes} %t/prints.mlir %{with} PRINTS --implicit-check-not=7,
// PRINTS: [7, 7]
// PRINTS: check passed
func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func @main() {
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : memref<2xi32>
  linalg.fill ins(%seven : i32) outs(%m : memref<2xi32>)
  %any = memref.cast %m : memref<2xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}
