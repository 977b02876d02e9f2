// A program that crashes is bad input: it gets a message, exit status 1, and
// leaves no output file.

// RUN: rm -rf %t && mkdir %t
// RUN: %npy write %t.zero.npy '<i8' '' 0
// DEFINE: %{stops} = %exits 1 berth run %s -o %t/planned.mlir --input %t.zero.npy
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{stops} --entry assertion %{with} ASSERTION
// ASSERTION: n must be positive
// ASSERTION: berth: error: the program stopped at a failed assertion
func.func @assertion(%n: i64) {
  %zero = arith.constant 0 : i64
  %positive = arith.cmpi sgt, %n, %zero : i64
  cf.assert %positive, "n must be positive"
  return
}

// RUN: %{stops} --entry null %{with} NULL
// NULL: berth: error: the program crashed; check that its inputs are valid ones
func.func @null(%address: i64) -> i32 {
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %value = llvm.load %pointer : !llvm.ptr -> i32
  return %value : i32
}

// Not every processor traps a division by zero, so this raises SIGFPE itself.
// RUN: %{stops} --entry division %{with} DIVISION
// DIVISION: berth: error: the program divided by zero
func.func private @raise(i32) -> i32
func.func @division(%unused: i64) {
  %sigfpe = arith.constant 8 : i32
  %status = call @raise(%sigfpe) : (i32) -> i32
  return
}

// RUN: %{stops} --entry greedy %{with} GREEDY
// GREEDY: berth: error: out of memory
func.func @greedy(%n: i64) -> memref<?xi8> {
  %exbibyte = arith.constant 0x1000000000000000 : i64
  %sum = arith.addi %n, %exbibyte : i64
  %size = arith.index_cast %sum : i64 to index
  %all = memref.alloc(%size) : memref<?xi8>
  return %all : memref<?xi8>
}

// RUN: ls -A %t | count 0
