// With the workspace and the result from the caller, nothing is allocated. The
// temporary, which -O1 keeps, has n elements of 4 bytes, rounded up to 64.

// RUN: berth compile -O1 --workspace arg --results arg %s --emit llvm -o %t.ll
// RUN: not grep -E "@(malloc|free|llvm.memcpy)" %t.ll
// RUN: clang -w -O2 %t.ll %S/Inputs/caller.c -o %t.exe
// RUN: %t.exe right | grep -x "needs 128, gives 4 8 80"
// RUN: not --crash %t.exe small 2>&1 | grep "the workspace of 'quadruple' is too small"
// RUN: not --crash %t.exe shifted 2>&1 | grep "the workspace of 'quadruple' is not aligned to 64"
// RUN: not --crash %t.exe short 2>&1 | grep "the buffer for result 0 has the wrong size"

// RUN: %allocates 1 %s -O1 --workspace arg
// RUN: %exits 1 berth run --results arg %s 2>&1 | grep "run the program with '--results heap'"

// A static workspace needs a bound. Without one, the buffer is on the heap.
// RUN: %allocates 1 %s -O1 --workspace static --bound 0:0=20
// RUN: berth compile -O1 --workspace static --bound 0:0=20 %s | \
// RUN:   grep 'memref.global "private" @quadruple_workspace : memref<128xi8>'
// RUN: berth compile -O1 --workspace static %s -o /dev/null 2>&1 | grep "remark: .*; give --bound"

// Planned again without the flag, it has its first signature back.
// RUN: berth compile --workspace arg %s | berth compile - | FileCheck %s --implicit-check-not=workspace
// CHECK: func.func @quadruple(%arg0: memref<?xi32>) -> memref<?xi32>

// RUN: echo 'func.func private @quadruple_workspace_size()' | cat %s - | \
// RUN:   %exits 1 berth compile --workspace arg - 2>&1 | grep "is needed for the size of a workspace"

func.func @quadruple(%x: tensor<?xi32>) -> tensor<?xi32> {
  %twice = tosa.add %x, %x : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  %result = tosa.add %twice, %twice : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %result : tensor<?xi32>
}
