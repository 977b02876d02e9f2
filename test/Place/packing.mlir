// Only neighbours in this chain are live together, with sizes of 3, 2, 2 and 3
// units of 64 bytes, so max load is 5 units. Placing the largest first puts both
// ends at 0, and then needs 3 + 2 + 2. The solver must do better.

// RUN: %returns 1 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'arena_bytes == max_load_bytes == 5 * 64' 'proven'

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<48xi32>
  %b = memref.alloc() : memref<32xi32>
  %c = memref.alloc() : memref<32xi32>
  %d = memref.alloc() : memref<48xi32>
  %a_front = memref.reinterpret_cast %a to offset: [0], sizes: [32], strides: [1] : memref<48xi32> to memref<32xi32>
  %d_front = memref.reinterpret_cast %d to offset: [0], sizes: [32], strides: [1] : memref<48xi32> to memref<32xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<48xi32>)
  memref.copy %a_front, %b : memref<32xi32> to memref<32xi32>
  memref.copy %b, %c : memref<32xi32> to memref<32xi32>
  memref.copy %c, %d_front : memref<32xi32> to memref<32xi32>
  %result = memref.load %d[%c0] : memref<48xi32>
  return %result : i32
}
