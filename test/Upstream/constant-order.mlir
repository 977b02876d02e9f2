// Stock bufferization numbers the constants of 40 functions in an order that
// follows from their addresses. Berth's is that of the text.

// RUN: for i in $(seq 40); do \
// RUN:   echo "func.func @f$i(%i: index) -> i32 { %c = arith.constant dense<[0, $i]> : tensor<2xi32>"; \
// RUN:   echo "%x = tensor.extract %c[%i] : tensor<2xi32> return %x : i32 }"; done > %t.mlir
// DEFINE: %{numbers} = sed -n 's/.*get_global @__constant_2xi32_\([0-9]*\).*/\1/p'
// RUN: mlir-opt --one-shot-bufferize=bufferize-function-boundaries %t.mlir | %{numbers} > %t.stock
// RUN: %exits 1 sort -nc %t.stock
// RUN: berth compile %t.mlir | %{numbers} > %t.ours
// RUN: seq 0 38 | diff - %t.ours
