// The callee is planned for any size. The caller's bound fixes its arena at two
// buffers of 1,000 * 4 bytes, each rounded up to 64.

// RUN: berth compile -O1 %s --bound 0=1000 -o %t --json - | %plan 'arena_bytes == 2 * 4032'
// RUN: %allocates 1 %s --bound 0=1000

// Canonicalization may fold the view of a callee's arena away.
// RUN: berth compile -O1 %S/../Loops/ping-pong.mlir | mlir-opt --canonicalize --cse | berth compile - | \
// RUN:   berth run --check - | grep -x 32

func.func private @work(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc(%n) : memref<?xi32>
  %b = memref.alloc(%n) : memref<?xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<?xi32>)
  memref.copy %a, %b : memref<?xi32> to memref<?xi32>
  %result = memref.load %b[%c0] : memref<?xi32>
  return %result : i32
}

func.func @main(%n: index) -> i32 {
  %result = call @work(%n) : (index) -> i32
  return %result : i32
}
