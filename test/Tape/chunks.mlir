// Each kind of tape that grows on the heap has its remark, gives its values back
// in order, and is freed.

// RUN: %prints %s -O0 -O1 -O2 stock
// RUN: berth-opt %s --berth-compile --verify-diagnostics -o /dev/null

!t = !berth.tape<index>
!tt = !berth.tape<!t>

// Prints the top n values as the digits of a number.
func.func private @show(%tape: !t, %n: index) {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %all = affine.for %i = 0 to %n iter_args(%digits = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %shifted = arith.muli %digits, %c10 : index
    %more = arith.addi %shifted, %x : index
    affine.yield %more : index
  }
  vector.print %all : index
  return
}

// PRINTS: 123
func.func private @in_cf(%n: index) {
  %c1 = arith.constant 1 : index
  // expected-remark @below {{this '!berth.tape<index>' grows on the heap: its depth is not known on entry}}
  %tape = berth.tape.create : !t
  cf.br ^loop(%n : index)
^loop(%i: index):
  berth.tape.push %tape, %i : !t
  %less = arith.subi %i, %c1 : index
  %goes_on = arith.cmpi ne, %i, %c1 : index
  cf.cond_br %goes_on, ^loop(%less : index), ^end
^end:
  call @show(%tape, %n) : (!t, index) -> ()
  return
}

func.func private @count_down(%tape: !t, %i: index) {
  %c1 = arith.constant 1 : index
  %goes_on = arith.cmpi ne, %i, %c1 : index
  berth.tape.push %tape, %i : !t
  scf.if %goes_on {
    %less = arith.subi %i, %c1 : index
    func.call @count_down(%tape, %less) : (!t, index) -> ()
    berth.tape.push %tape, %i : !t
  }
  return
}

// PRINTS: 32123
func.func private @in_recursion(%n: index) {
  %c5 = arith.constant 5 : index
  // expected-remark @below {{grows on the heap: it is passed on}}
  %tape = berth.tape.create : !t
  call @count_down(%tape, %n) : (!t, index) -> ()
  call @show(%tape, %c5) : (!t, index) -> ()
  return
}

// The two tapes change places in each iteration.
// PRINTS: 31
// PRINTS: 42
func.func private @swapped() {
  %c2 = arith.constant 2 : index
  // expected-remark @below {{grows on the heap: it is passed on}}
  %odd = berth.tape.create : !t
  // expected-remark @below {{grows on the heap: it is passed on}}
  %even = berth.tape.create : !t
  %last:2 = affine.for %i = 1 to 5 iter_args(%a = %odd, %b = %even) -> (!t, !t) {
    berth.tape.push %a, %i : !t
    affine.yield %b, %a : !t, !t
  }
  call @show(%odd, %c2) : (!t, index) -> ()
  call @show(%last#1, %c2) : (!t, index) -> ()
  return
}

// The numbers from 1 to 8 go on the tape of their remainder by 3.
// PRINTS: 63
// PRINTS: 74
// PRINTS: 85
func.func private @in_memref() {
  %c2 = arith.constant 2 : index
  %tapes = memref.alloc() : memref<3x!t>
  affine.for %i = 0 to 3 {
    // expected-remark @below {{grows on the heap: it is passed on}}
    %tape = berth.tape.create : !t
    memref.store %tape, %tapes[%i] : memref<3x!t>
  }
  affine.for %i = 1 to 9 {
    %tape = affine.load %tapes[%i mod 3] : memref<3x!t>
    berth.tape.push %tape, %i : !t
  }
  affine.for %i = 0 to 3 {
    %tape = memref.load %tapes[%i] : memref<3x!t>
    func.call @show(%tape, %c2) : (!t, index) -> ()
  }
  return
}

// Tape i is filled with i and 7 once it is on the other. The first is never popped.
// PRINTS: 73
// PRINTS: 72
func.func private @of_tapes() {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %tapes = berth.tape.create : !tt
  affine.for %i = 1 to 4 {
    // expected-remark @below {{grows on the heap: it is passed on}}
    %tape = berth.tape.create : !t
    berth.tape.push %tapes, %tape : !tt
    berth.tape.push %tape, %i : !t
    berth.tape.push %tape, %c7 : !t
  }
  affine.for %i = 0 to 2 {
    %tape = berth.tape.pop %tapes : !tt
    func.call @show(%tape, %c2) : (!t, index) -> ()
  }
  return
}

// The depth is the data's: the 111 steps that take 27 to 1 by Collatz's rule. The
// reverse loop pops until it meets 27. Each step has a vector of the number and its step.
// PRINTS: 101439
// PRINTS: 6105
func.func private @by_data(%first: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %zeros = arith.constant dense<0> : vector<2xi64>
  // expected-remark @below {{grows on the heap: its depth is not known on entry}}
  %tape = berth.tape.create : !berth.tape<vector<2xi64>>
  %end:2 = scf.while (%x = %first, %i = %c0) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %x, %c1 : i64
    scf.condition(%goes_on) %x, %i : i64, i64
  } do {
  ^bb0(%x: i64, %i: i64):
    %pair = vector.from_elements %x, %i : vector<2xi64>
    berth.tape.push %tape, %pair : !berth.tape<vector<2xi64>>
    %is_odd = arith.trunci %x : i64 to i1
    %half = arith.shrui %x, %c1 : i64
    %triple = arith.muli %x, %c3 : i64
    %up = arith.addi %triple, %c1 : i64
    %next = arith.select %is_odd, %up, %half : i64
    %j = arith.addi %i, %c1 : i64
    scf.yield %next, %j : i64, i64
  }
  %sums = scf.while (%sum = %zeros) : (vector<2xi64>) -> vector<2xi64> {
    %pair = berth.tape.pop %tape : !berth.tape<vector<2xi64>>
    %more = arith.addi %sum, %pair : vector<2xi64>
    %x = vector.extract %pair[0] : i64 from vector<2xi64>
    %goes_on = arith.cmpi ne, %x, %first : i64
    scf.condition(%goes_on) %more : vector<2xi64>
  } do {
  ^bb0(%sum: vector<2xi64>):
    scf.yield %sum : vector<2xi64>
  }
  %numbers = vector.extract %sums[0] : i64 from vector<2xi64>
  %steps = vector.extract %sums[1] : i64 from vector<2xi64>
  vector.print %numbers : i64
  vector.print %steps : i64
  return
}

// Each round pushes i three times and pops twice, so the top crosses the end of each
// chunk in both directions. Then the rest is popped, and the k-th is weighted by k.
// For n = 120,000 rounds that is the sums of 2 i, and of i (n - 1 - i), over i below n.
// PRINTS: 14399880000
// PRINTS: 287992800040000
// RUN: berth run %s --entry to_and_fro --check 2>&1 | FileCheck %s
// The tape itself, and 15 chunks: 13 that double from 8 values to 256 KiB, and 2 more of that size.
// CHECK: {{^}}planned {{.*}} in 16 allocations
func.func @to_and_fro() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 120000 : index
  // expected-remark @below {{grows on the heap: its depth is not known on entry}}
  %tape = berth.tape.create : !t
  cf.br ^round(%c0, %c0 : index, index)
^round(%i: index, %sum: index):
  affine.for %j = 0 to 3 {
    berth.tape.push %tape, %i : !t
  }
  %more = affine.for %j = 0 to 2 iter_args(%so_far = %sum) -> index {
    %x = berth.tape.pop %tape : !t
    %next = arith.addi %so_far, %x : index
    affine.yield %next : index
  }
  %after = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ne, %after, %n : index
  cf.cond_br %goes_on, ^round(%after, %more : index, index), ^end
^end:
  %weighted = scf.for %k = %c0 to %n step %c1 iter_args(%so_far = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %term = arith.muli %x, %k : index
    %next = arith.addi %so_far, %term : index
    scf.yield %next : index
  }
  vector.print %more : index
  vector.print %weighted : index
  return
}

// PRINTS: 3
func.func private @of_pointers(%n: index) {
  %c1 = arith.constant 1 : i64
  %number = arith.index_cast %n : index to i64
  %place = llvm.alloca %c1 x i64 : (i64) -> !llvm.ptr
  // expected-remark @below {{grows on the heap: it is passed on}}
  %tape = berth.tape.create : !berth.tape<!llvm.ptr>
  %cell = memref.alloc() : memref<!berth.tape<!llvm.ptr>>
  memref.store %tape, %cell[] : memref<!berth.tape<!llvm.ptr>>
  berth.tape.push %tape, %place : !berth.tape<!llvm.ptr>
  %popped = berth.tape.pop %tape : !berth.tape<!llvm.ptr>
  llvm.store %number, %popped : i64, !llvm.ptr
  %x = llvm.load %place : !llvm.ptr -> i64
  vector.print %x : i64
  return
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %c27 = arith.constant 27 : i64
  call @in_cf(%c3) : (index) -> ()
  call @in_recursion(%c3) : (index) -> ()
  call @swapped() : () -> ()
  call @in_memref() : () -> ()
  call @of_tapes() : () -> ()
  call @by_data(%c27) : (i64) -> ()
  call @to_and_fro() : () -> ()
  call @of_pointers(%c3) : (index) -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
