// C gets tapes from public functions, lends them to others, and frees them. An
// external function borrows one. Each line ends with the blocks that are left.

// DEFINE: %{compile} = berth compile --alloc-fn take --free-fn give --emit llvm %s -o %t.ll
// DEFINE: %{run} = clang -w %t.ll %S/Inputs/from-c.c -o %t.exe && %t.exe | FileCheck %s --match-full-lines

// RUN: %{compile} -O0
// RUN: %{run}
// RUN: %{compile}
// RUN: %{run}

// RUN: berth compile %s | FileCheck %s --check-prefix=TYPE
// TYPE-DAG: func.func @squares(%{{.*}}: index) -> memref<?xi8>
// TYPE-DAG: func.func @squares_free_tape(%{{.*}}: memref<?xi8>)
// TYPE-DAG: func.func @pop(%{{.*}}: memref<?xi8>) -> index

!t = !berth.tape<index>

func.func private @borrow(!t) attributes {llvm.emit_c_interface}

// A tape has one block, and one for each chunk: of 8, 16 and 32 values here.
// CHECK:      squares: 4
func.func @squares(%n: index) -> !t {
  %tape = berth.tape.create : !t
  affine.for %i = 0 to %n {
    %square = arith.muli %i, %i : index
    berth.tape.push %tape, %square : !t
  }
  return %tape : !t
}

// CHECK-NEXT: pop 841 784: 4
func.func @pop(%tape: !t) -> index {
  %x = berth.tape.pop %tape : !t
  return %x : index
}

// CHECK-NEXT: push, and pop 5 729: 4
func.func @push(%tape: !t, %x: index) {
  berth.tape.push %tape, %x : !t
  return
}

// The result is the same tape, and is freed apart from the argument.
// CHECK-NEXT: same, and pop 676: 4
// CHECK-NEXT: free the first, and pop 625: 4
// CHECK-NEXT: free the second: 0
// CHECK-NEXT: empty: 1
// CHECK-NEXT: free it: 0
func.func @same(%tape: !t) -> !t {
  return %tape : !t
}

// C pops 9 by the function above, which leaves 4 on top.
// CHECK-NEXT: borrowed 9: 2
// CHECK-NEXT: lend 4: 0
func.func @lend() -> index {
  %c4 = arith.constant 4 : index
  %tape = call @squares(%c4) : (index) -> !t
  call @borrow(%tape) : (!t) -> ()
  %x = berth.tape.pop %tape : !t
  return %x : index
}

// Tensors that are never popped go with their tape.
// CHECK-NEXT: rows, and sum 9 4: 0
!rows = !berth.tape<tensor<?xindex>>
func.func @rows(%n: index) -> !rows {
  %tape = berth.tape.create : !rows
  affine.for %i = 0 to %n {
    %row = tensor.splat %i[%i] : tensor<?xindex>
    berth.tape.push %tape, %row : !rows
  }
  return %tape : !rows
}

func.func @sum(%tape: !rows) -> index {
  %c0 = arith.constant 0 : index
  %row = berth.tape.pop %tape : !rows
  %size = tensor.dim %row, %c0 : tensor<?xindex>
  %first = tensor.extract %row[%c0] : tensor<?xindex>
  %sum = arith.muli %size, %first : index
  return %sum : index
}
