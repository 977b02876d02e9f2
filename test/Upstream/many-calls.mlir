// Stock bufferization takes over a second of processor time for 4,000 calls.

// RUN: %python %S/Inputs/many_calls.py 4000 > %t.mlir
// RUN: (ulimit -t 1; %exits 137 mlir-opt --one-shot-bufferize=bufferize-function-boundaries %t.mlir -o /dev/null)
// RUN: berth-opt --berth-bufferize %t.mlir | grep -c "call .* -> memref<4xi32>" | grep -x 4000
