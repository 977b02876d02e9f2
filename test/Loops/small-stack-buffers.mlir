// A small stack buffer needs no heap at any level: not in a parallel loop, nor in
// a recursion. Nor does the stack grow: each loop would take 100 MB of it. Each
// of the 100,000 iterations of three loops adds 1.

// RUN: %returns 300000 %s
// RUN: berth compile -O0 %s | not grep "memref.alloc("
// RUN: berth compile -O0 %s | not grep "memref.alloca(%"
// RUN: berth compile %s -o %t.planned
// RUN: not grep "memref.alloc(" %t.planned
// RUN: berth compile %t.planned | diff %t.planned -

// The stack of an object has a known size.
// RUN: berth compile %s --entry parallel --emit obj -o %t.o --header %t.h 2>&1 | not grep malloc
// RUN: grep PARALLEL_STACK_BYTES %t.h

!m = memref<256xi32>

func.func private @count(%m: !m, %total: memref<i32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  linalg.fill ins(%one : i32) outs(%m : !m)
  %v = memref.load %m[%c0] : !m
  %old = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32
  return
}

func.func private @clear(%m: memref<?xi32>) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%m : memref<?xi32>)
  return
}

func.func @parallel(%total: memref<i32>) {
  affine.parallel (%i) = (0) to (100000) {
    %m = memref.alloca() : !m
    func.call @count(%m, %total) : (!m, memref<i32>) -> ()
  }
  return
}

func.func private @recursive(%again: i1, %total: memref<i32>) {
  affine.for %i = 0 to 100000 {
    %m = memref.alloca() : !m
    func.call @count(%m, %total) : (!m, memref<i32>) -> ()
    %size = affine.apply affine_map<(i) -> (i mod 256 + 1)>(%i)
    %some = memref.alloca(%size) : memref<?xi32>
    func.call @clear(%some) : (memref<?xi32>) -> ()
  }
  scf.if %again {
    %no = arith.constant false
    func.call @recursive(%no, %total) : (i1, memref<i32>) -> ()
  }
  return
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %yes = arith.constant true
  %total = memref.alloca() : memref<i32>
  memref.store %zero, %total[] : memref<i32>
  call @parallel(%total) : (memref<i32>) -> ()
  call @recursive(%yes, %total) : (i1, memref<i32>) -> ()
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}
