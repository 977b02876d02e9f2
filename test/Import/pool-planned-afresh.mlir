// The pool has 1,024 bytes for a chain of four buffers. Only neighbours are live
// together, so the arena has 512. Each step doubles: 3, 6, 12, 24.

// RUN: %returns 24 %s
// RUN: berth compile -O1 %s -o %t --json - | %plan 'arena_bytes == 512 and proven' \
// RUN:   '[buffer.name for buffer in buffers] == ["a", "b", "c", "d"]'

!pool = memref<1024xi8>
!row = memref<64xi32>

func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %c5 = arith.constant 5 : index
  %at0 = arith.constant 0 : i64
  %at256 = arith.constant 256 : i64
  %at512 = arith.constant 512 : i64
  %at768 = arith.constant 768 : i64
  %pool = memref.alloc() : !pool
  %a = "krnl.getref"(%pool, %at768) : (!pool, i64) -> !row loc("a")
  %b = "krnl.getref"(%pool, %at512) : (!pool, i64) -> !row loc("b")
  %c = "krnl.getref"(%pool, %at256) : (!pool, i64) -> !row loc("c")
  %d = "krnl.getref"(%pool, %at0) : (!pool, i64) -> !row loc("d")
  linalg.fill ins(%three : i32) outs(%a : !row)
  linalg.add ins(%a, %a : !row, !row) outs(%b : !row)
  linalg.add ins(%b, %b : !row, !row) outs(%c : !row)
  linalg.add ins(%c, %c : !row, !row) outs(%d : !row)
  %result = memref.load %d[%c5] : !row
  memref.dealloc %pool : !pool
  return %result : i32
}
