// Four threads read one sequence, and each makes longer ones that share its
// elements. A count that was not atomic would free an element early. Iteration i
// adds 3 to element i % 2 of [1, 2], so 200,000 of them give 900,000.

// DEFINE: %{threads} = mlir-opt --expand-strided-metadata --lower-affine --convert-scf-to-openmp --canonicalize \
// DEFINE:   --convert-scf-to-cf --convert-to-llvm --convert-openmp-to-llvm --reconcile-unrealized-casts | \
// DEFINE:   env OMP_NUM_THREADS=4 mlir-runner --entry-point-result=i32 \
// DEFINE:   --shared-libs=%llvm_lib/libomp.so

// RUN: berth compile %s -o %t
// RUN: grep memref.atomic_rmw %t
// RUN: cat %t | %{threads} | grep -x 900000
// RUN: berth run --check %s | grep -x 900000

!t = tensor<i32>
!s = !berth.seq<!t>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant 200000 : index
  %zero = arith.constant 0 : i32
  %numbers = arith.constant dense<[1, 2]> : tensor<2xi32>
  %three = arith.constant dense<3> : !t
  %shared = berth.seq.split %numbers axis 0 squeeze : (tensor<2xi32>) -> !s
  %total = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {
    %p = arith.remui %i, %c2 : index
    %own = berth.seq.insert %three into %shared[%p] : !t into !s
    %a = berth.seq.at %shared[%p] : !s -> !t
    %b = berth.seq.at %own[%p] : !s -> !t
    %from_a = tensor.extract %a[] : !t
    %from_b = tensor.extract %b[] : !t
    %sum = arith.addi %from_a, %from_b : i32
    scf.reduce(%sum : i32) {
    ^bb0(%x: i32, %y: i32):
      %both = arith.addi %x, %y : i32
      scf.reduce.return %both : i32
    }
  }
  return %total : i32
}
