// Each memory space has its own arena, which stock lowering can free.

// RUN: %returns 5 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'arena_bytes == 64' 'scratchpad_bytes == 128' 'near.memory_space == 1'

func.func @main() -> i32 {
  %c31 = arith.constant 31 : index
  %five = arith.constant 5 : i32
  %far = memref.alloc() : memref<i32>
  %near = memref.alloc() : memref<32xi32, 1> loc("near")
  memref.store %five, %far[] : memref<i32>
  %x = memref.load %far[] : memref<i32>
  linalg.fill ins(%x : i32) outs(%near : memref<32xi32, 1>)
  %result = memref.load %near[%c31] : memref<32xi32, 1>
  return %result : i32
}
