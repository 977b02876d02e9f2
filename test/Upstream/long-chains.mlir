// Exporters give hundreds of ops one tensor.empty. Each of these adds 1. Berth
// splits the tensor, which must cost no more than a second buffer of 64 bytes.

// RUN: %python %S/Inputs/shared_empty.py 1000 > %t.mlir
// RUN: (ulimit -t 1; %exits 137 mlir-opt --one-shot-bufferize %t.mlir -o /dev/null)
// RUN: berth compile -O1 %t.mlir -o /dev/null --json - | %plan 'arena_bytes <= 2 * 64'
// RUN: %python %S/Inputs/shared_empty.py 300 | berth run - --check | grep -x 300
