// Each kind of parallel loop gets a slice for each iteration, and no heap. Each
// loop stores its four indices plus one; the last ones add up to 3 * 4.

// RUN: berth run --check %s | grep -x 12
// RUN: %allocates 1 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   '[b.bytes for b in buffers if b.placement == "rotating"] == [4 * 64] * 3'

func.func private @step(%i: index, %out: memref<4xi32>) {
  %one = arith.constant 1 : i32
  %mine = memref.alloc() : memref<i32>
  %value = arith.index_cast %i : index to i32
  memref.store %value, %mine[] : memref<i32>
  %back = memref.load %mine[] : memref<i32>
  %old = memref.load %out[%i] : memref<4xi32>
  %more = arith.addi %back, %one : i32
  %new = arith.addi %old, %more : i32
  memref.store %new, %out[%i] : memref<4xi32>
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %out = memref.alloc() : memref<4xi32>
  linalg.fill ins(%zero : i32) outs(%out : memref<4xi32>)
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    func.call @step(%i, %out) : (index, memref<4xi32>) -> ()
  }
  scf.forall (%i) in (4) {
    func.call @step(%i, %out) : (index, memref<4xi32>) -> ()
  }
  affine.parallel (%i) = (0) to (4) {
    func.call @step(%i, %out) : (index, memref<4xi32>) -> ()
  }
  %result = memref.load %out[%c3] : memref<4xi32>
  return %result : i32
}
