// Any other op stays, and what it is given is planned and lives until it has run.
// So do a `global` and a `memcpy` with a layout that upstream cannot copy.

// RUN: berth compile %s -o %t --json - | %plan 'not share(a, b) and not share(b, c) and share(a, c)'
// RUN: FileCheck %s < %t
// CHECK-COUNT-3: "krnl.call"{{.*}}funcName = "step"
// CHECK: "krnl.global"
// CHECK: "krnl.memcpy"

// RUN: %exits 1 berth run %s 2>&1 | FileCheck %s --check-prefix=RUNS
// RUNS: other-ops.mlir:{{[0-9]+}}:{{[0-9]+}}: error: 'krnl.{{.*}}' cannot be lowered to LLVM

!row = memref<64xf32>
!tiled = memref<64xf32, affine_map<(i) -> (i floordiv 8, i mod 8)>>

func.func @main(%out: !row) {
  %a = memref.alloc() : !row loc("a")
  %b = memref.alloc() : !row loc("b")
  %c = memref.alloc() : !row loc("c")
  "krnl.call"(%b, %a) <{funcName = "step", numOfOutput = 1 : si64}> : (!row, !row) -> ()
  "krnl.call"(%c, %b) <{funcName = "step", numOfOutput = 1 : si64}> : (!row, !row) -> ()
  "krnl.call"(%out, %c) <{funcName = "step", numOfOutput = 1 : si64}> : (!row, !row) -> ()
  %c0 = arith.constant 0 : index
  %count = arith.constant 8 : i64
  %tiled = "krnl.global"() <{name = "tiled", shape = [8, 8], value = dense<1.0> : tensor<8x8xf32>}> : () -> !tiled
  "krnl.memcpy"(%out, %tiled, %count, %c0, %c0) : (!row, !tiled, i64, index, index) -> ()
  return
}
