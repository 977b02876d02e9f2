// A loop of 8 steps appends 1,024 bytes in each, and the result stacks them. Row i
// of the result is (i + 1) times the argument.

// RUN: %npy write %t.in.npy '<i4' 256 $(seq 256)
// DEFINE: %{io} = --input %t.in.npy --output %t.out.npy
// DEFINE: %{is_right} = %npy show %t.out.npy | \
// DEFINE:   grep -Fx "<i4 (8, 256) $(for i in $(seq 8); do seq $i $i $((256 * i)); done | xargs)"

// A scan has no sequence. At -O1 each element is copied to its row, and at -O2 it
// is computed there.
// RUN: berth compile -O1 %s | FileCheck %s --check-prefix=COPY --implicit-check-not=berth.seq
// COPY: memref.copy
// RUN: berth run -O1 --check %s %{io} && %{is_right}
// RUN: berth compile %s | not grep -E "berth\.seq|\.copy|berth\.arena"
// RUN: berth run --check %s %{io} 2>&1 | grep "^planned .* in 1 allocation$" && %{is_right}

// An insert at the front is no scan, so this one has a pool: a header of 128 bytes
// and the data for each element, and a little for the lists. The function allocates
// its arena and its result.
// RUN: sed 's/into %%so_far/&[%%c0]/; s/subi %%i, %%c0/subi %%c7, %%i/' %s > %t.mlir
// RUN: berth run --check %t.mlir %{io} --json %t.json 2>&1 | grep "^planned .* in 2 allocations$"
// RUN: %{is_right}
// RUN: %plan '8 * (128 + 1024) < sequence.bytes == arena_bytes < 9 * (128 + 1024)' < %t.json

!t = tensor<256xi32>
!s = !berth.seq<!t>

func.func @forward(%x: !t) -> tensor<8x256xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %none = berth.seq.empty : !s
  %all = scf.for %i = %c0 to %c8 step %c1 iter_args(%so_far = %none) -> !s {
    %row = arith.subi %i, %c0 : index
    %next = arith.addi %row, %c1 : index
    %factor = arith.index_cast %next : index to i32
    %empty = tensor.empty() : !t
    %y = linalg.map ins(%x : !t) outs(%empty : !t) (%in: i32, %out: i32) {
      %product = arith.muli %in, %factor : i32
      linalg.yield %product : i32
    }
    %more = berth.seq.insert %y into %so_far : !t into !s
    scf.yield %more : !s
  }
  %result = berth.seq.concat %all axis 0 stack : !s -> tensor<8x256xi32>
  return %result : tensor<8x256xi32>
}
