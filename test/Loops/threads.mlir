// Iterations run on four threads, and each counts the elements of its
// temporaries that another has changed. The first loop is short, and has a
// slice of the arena for each iteration. The second is not, and uses the heap.

// DEFINE: %{threads} = mlir-opt --convert-scf-to-openmp --canonicalize --convert-scf-to-cf \
// DEFINE:   --convert-to-llvm --convert-openmp-to-llvm --reconcile-unrealized-casts | \
// DEFINE:   env OMP_NUM_THREADS=4 mlir-runner --entry-point-result=i32 \
// DEFINE:   --shared-libs=%llvm_lib/libomp.so

// RUN: berth compile -O1 %s -o %t 2>&1 | FileCheck %s
// RUN: cat %t | %{threads} | grep -x 0
// RUN: berth compile -O0 %s | %{threads} | grep -x 0

// CHECK: remark: this 'memref<{{[0-9]+}}xi8>' stays on the heap: its region may run several times at once; tile the loop
// CHECK-NOT: remark
// CHECK: checked {{.*}}: none overlaps

// With one slice for all, the verifier objects and the threads do clash.
// RUN: sed -E '/berth.instance/s/\[%[a-z0-9_]+\]/[%zero]/; /func.func @main/a %zero = arith.constant 0 : index' \
// RUN:   %t > %t.bad
// RUN: %exits 1 berth verify %t.bad 2>&1 | grep "the slices that the iterations take of .* overlap"
// RUN: cat %t.bad | %{threads} | grep -vx 0

func.func private @usleep(i32) -> i32

// It sleeps between writing and reading, so that others run even on one core.
func.func private @clashes(%i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %micros = arith.constant 2000 : i32
  %mine = memref.alloc() : memref<16xindex>
  memref.store %i, %mine[%c0] : memref<16xindex>
  %ignored = call @usleep(%micros) : (i32) -> i32
  %found = memref.load %mine[%c0] : memref<16xindex>
  %differs = arith.cmpi ne, %found, %i : index
  %count = arith.extui %differs : i1 to i32
  return %count : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %few = arith.constant 32 : index
  %many = arith.constant 100 : index
  %none = arith.constant 0 : i32
  %total = memref.alloca() : memref<i32>
  memref.store %none, %total[] : memref<i32>
  scf.parallel (%i) = (%c0) to (%few) step (%c1) {
    %count = func.call @clashes(%i) : (index) -> i32
    %old = memref.atomic_rmw addi %count, %total[] : (i32, memref<i32>) -> i32
  }
  scf.parallel (%i) = (%c0) to (%many) step (%c1) {
    %count = func.call @clashes(%i) : (index) -> i32
    %old = memref.atomic_rmw addi %count, %total[] : (i32, memref<i32>) -> i32
  }
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}
