// The result of the call dies at once. It is freed unless it is the argument,
// which lies in the arena.

// RUN: %returns 3 %s

func.func private @same_or_new(%m: memref<?xi32>, %depth: index) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %depth, %c0 : index
  %result = scf.if %done -> memref<?xi32> {
    scf.yield %m : memref<?xi32>
  } else {
    %new = memref.alloc(%depth) : memref<?xi32>
    %less = arith.subi %depth, %c1 : index
    %inner = func.call @same_or_new(%new, %less) : (memref<?xi32>, index) -> memref<?xi32>
    scf.yield %inner : memref<?xi32>
  }
  return %result : memref<?xi32>
}

func.func private @twice(%size: index, %depth: index) -> (memref<?xi32>, memref<?xi32>) {
  %m = memref.alloc(%size) : memref<?xi32>
  %result = func.call @same_or_new(%m, %depth) : (memref<?xi32>, index) -> memref<?xi32>
  return %result, %result : memref<?xi32>, memref<?xi32>
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (3) {
    %size = arith.addi %i, %c1 : index
    %m = memref.alloc(%size) : memref<?xi32>
    %unused = func.call @same_or_new(%m, %i) : (memref<?xi32>, index) -> memref<?xi32>

    // What the second result is follows from the first.
    %first, %second = func.call @twice(%size, %i) : (index, index) -> (memref<?xi32>, memref<?xi32>)
    %zero = arith.constant 0 : i32
    linalg.fill ins(%zero : i32) outs(%second : memref<?xi32>)
  }
  %three = arith.constant 3 : i32
  return %three : i32
}
