// What stays in slow memory, and why.

// RUN: berth-opt %s --berth-stage=scratchpad=512 --verify-diagnostics -o /dev/null

func.func private @outside()
memref.global constant @fixed : memref<8xi32> = dense<1>

func.func @calls(%a: memref<8xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    // expected-remark @+1 {{this store to 'memref<8xi32>' stays in slow memory: what a 'func.call' in its loop does to memory is not followed}}
    affine.store %x, %a[%i] : memref<8xi32>
    func.call @outside() : () -> ()
  }
  return
}

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func @pure_call(%a: memref<8xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    %y = affine.load %a[%i] : memref<8xi32>
    %z = func.call @twice(%y) : (i32) -> i32
    affine.store %z, %a[%i] : memref<8xi32>
  }
  return
}

func.func @vectors(%a: memref<8xi32>, %x: vector<2xi32>) {
  affine.for %i = 0 to 8 step 2 {
    // expected-remark @+1 {{only loads and stores in 'for' and 'if' are staged}}
    affine.vector_store %x, %a[%i] : memref<8xi32>, vector<2xi32>
  }
  return
}

func.func @scatter(%a: memref<9000xi32>, %x: i32) {
  affine.for %i = 0 to 90 {
    %at = arith.muli %i, %i : index
    // expected-remark @+1 {{a subscript is not linear}}
    memref.store %x, %a[%at] : memref<9000xi32>
  }
  return
}

func.func @diagonal(%a: memref<900x900xi32>) {
  affine.for %i = 0 to 900 {
    // expected-remark @+1 {{it does not fit beside the others, or is not worth moving}}
    %x = affine.load %a[899 - %i, 899 - %i] : memref<900x900xi32>
    affine.store %x, %a[%i, %i] : memref<900x900xi32>
  }
  return
}

!tiled = memref<8xi32, affine_map<(i) -> (i floordiv 2 + (i mod 2) * 4)>>
func.func @kinds(%a: !tiled, %b: memref<8xi32, 2>, %c: memref<8xmemref<i32>>, %x: i32) -> i32 {
  %all = affine.for %i = 0 to 8 iter_args(%sum = %x) -> i32 {
    // expected-remark @+1 {{its layout is not strided}}
    %y = affine.load %a[%i] : !tiled
    // expected-remark @+1 {{it is not in the default memory space}}
    %z = affine.load %b[%i] : memref<8xi32, 2>
    // expected-remark @+1 {{its elements are not plain data}}
    %m = affine.load %c[%i] : memref<8xmemref<i32>>
    // expected-remark @+1 {{its loop makes a memref that it accesses}}
    %w = affine.load %m[] : memref<i32>
    %s = arith.addi %y, %z : i32
    %t = arith.addi %s, %w : i32
    affine.yield %t : i32
  }
  return %all : i32
}

func.func @overlapping(%a: memref<4x4xi32, strided<[1, 1]>>, %x: i32) {
  // expected-remark @+1 {{its loop writes elements that it may also reach in another way}}
  linalg.fill ins(%x : i32) outs(%a : memref<4x4xi32, strided<[1, 1]>>)
  return
}

func.func @scalar(%a: memref<i32>, %x: i32) {
  // expected-remark @+1 {{it is in no loop}}
  linalg.fill ins(%x : i32) outs(%a : memref<i32>)
  return
}

func.func @constant(%never: i1, %x: i32) {
  %a = memref.get_global @fixed : memref<8xi32>
  affine.for %i = 0 to 8 {
    scf.if %never {
      // expected-remark @+1 {{it may be a constant, which must not be written back}}
      affine.store %x, %a[%i] : memref<8xi32>
    }
  }
  return
}

func.func private @from_threads(%a: memref<8xi32>, %x: i32) {
  // expected-remark @+1 {{it is reached from a region that may run more than once at a time}}
  linalg.fill ins(%x : i32) outs(%a : memref<8xi32>)
  return
}

func.func @threads(%a: memref<8xi32>, %x: i32) {
  scf.forall (%t) in (1) {
    // expected-remark @+1 {{the region that it lies in may run more than once at a time}}
    linalg.fill ins(%x : i32) outs(%a : memref<8xi32>)
    func.call @from_threads(%a, %x) : (memref<8xi32>, i32) -> ()
  }
  // expected-remark @+1 {{its iterations may run at once}}
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %a[%i] : memref<8xi32>
  }
  return
}

func.func @recursive(%a: memref<8xi32>, %x: i32, %again: i1) {
  // expected-remark @+1 {{it is reached through a recursion}}
  linalg.fill ins(%x : i32) outs(%a : memref<8xi32>)
  scf.if %again {
    %no = arith.constant false
    func.call @recursive(%a, %x, %no) : (memref<8xi32>, i32, i1) -> ()
  }
  return
}

func.func private @pointed_to(%a: memref<8xi32>, %x: i32) {
  // expected-remark @+1 {{it is reached other than by direct calls}}
  linalg.fill ins(%x : i32) outs(%a : memref<8xi32>)
  return
}

func.func @pointer() -> ((memref<8xi32>, i32) -> ()) {
  %f = func.constant @pointed_to : (memref<8xi32>, i32) -> ()
  return %f : (memref<8xi32>, i32) -> ()
}
