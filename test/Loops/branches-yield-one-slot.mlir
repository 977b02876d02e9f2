// Either branch makes the buffer that is used after them, so both take the same
// bytes: those of the larger. It returns 1 + 2.

// RUN: %returns 3 %s
// RUN: berth compile -O1 --align 4 %s -o /dev/null --json - | %plan 'arena_bytes == 400'

func.func private @pick(%small: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %either = scf.if %small -> memref<?xi32> {
    %a = memref.alloc() : memref<90xi32>
    linalg.fill ins(%one : i32) outs(%a : memref<90xi32>)
    %cast = memref.cast %a : memref<90xi32> to memref<?xi32>
    scf.yield %cast : memref<?xi32>
  } else {
    %b = memref.alloc() : memref<100xi32>
    linalg.fill ins(%two : i32) outs(%b : memref<100xi32>)
    %cast = memref.cast %b : memref<100xi32> to memref<?xi32>
    scf.yield %cast : memref<?xi32>
  }
  %result = memref.load %either[%c1] : memref<?xi32>
  return %result : i32
}

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %x = call @pick(%true) : (i1) -> i32
  %y = call @pick(%false) : (i1) -> i32
  %result = arith.addi %x, %y : i32
  return %result : i32
}
