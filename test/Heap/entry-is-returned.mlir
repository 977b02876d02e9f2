// A buffer that is returned from a table is no slice of a larger one, which
// could not be freed.

// RUN: %returns 3 %s
// RUN: berth compile %s -O1 -o /dev/null 2>&1 | not grep "does not free"

func.func private @pick(%at: index) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %table = memref.alloc() : memref<4xmemref<4xi32>>
  scf.for %i = %c0 to %c4 step %c1 {
    %entry = memref.alloc() : memref<4xi32>
    %number = arith.index_cast %i : index to i32
    linalg.fill ins(%number : i32) outs(%entry : memref<4xi32>)
    memref.store %entry, %table[%i] : memref<4xmemref<4xi32>>
  }
  %picked = memref.load %table[%at] : memref<4xmemref<4xi32>>
  return %picked : memref<4xi32>
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %m = call @pick(%c3) : (index) -> memref<4xi32>
  %x = memref.load %m[%c3] : memref<4xi32>
  return %x : i32
}
