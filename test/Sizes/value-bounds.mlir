// Berth has no rule for `affine.delinearize_index`, which infers no ranges. Its
// ValueBoundsOpInterface alone shows that a size from data is below 8.

// RUN: %returns 5 %s
// RUN: berth compile -O1 --align 4 %s -o /dev/null --json - | %plan \
// RUN:   'column.placement == "fixed"' 'column.bytes == 28'

memref.global @position : memref<index> = dense<21>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %global = memref.get_global @position : memref<index>
  %position = memref.load %global[] : memref<index>
  %row, %length = affine.delinearize_index %position into (4, 8) : index, index
  %column = memref.alloc(%length) : memref<?xi32> loc("column")
  linalg.fill ins(%one : i32) outs(%column : memref<?xi32>)
  %sum = scf.for %i = %c0 to %length step %c1 iter_args(%so_far = %zero) -> i32 {
    %value = memref.load %column[%i] : memref<?xi32>
    %next = arith.addi %so_far, %value : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
