// A strided buffer takes the bytes up to its last element: (3 + 2 * 7 + 1) * 4.
// Each memory space has an arena, and an alignment, of its own.

// RUN: %returns 3 %s
// RUN: %allocates 2 %s
// RUN: berth compile -O1 --align 4 --align 1=256 %s -o /dev/null --json - | %plan \
// RUN:   'strided.bytes == 72 and scratchpad_bytes == 256' \
// RUN:   '[a.alignment for a in arenas] == [4, 256]'

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c7 = arith.constant 7 : index
  %two = arith.constant 2 : i32
  %strided = memref.alloc() : memref<8xi32, strided<[2], offset: 3>> loc("strided")
  %fast = memref.alloc() : memref<8xi32, 1>
  linalg.fill ins(%one : i32) outs(%strided : memref<8xi32, strided<[2], offset: 3>>)
  linalg.fill ins(%two : i32) outs(%fast : memref<8xi32, 1>)
  %x = memref.load %strided[%c7] : memref<8xi32, strided<[2], offset: 3>>
  %y = memref.load %fast[%c7] : memref<8xi32, 1>
  %result = arith.addi %x, %y : i32
  return %result : i32
}
