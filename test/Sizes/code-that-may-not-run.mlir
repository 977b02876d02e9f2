// Each buffer of n x n is in code that does not run when n is 1,000,000, where it
// would take 4 TB. Where the arguments decide that, the arena has room only when
// it runs. Otherwise the buffer is on the heap.

// RUN: %npy write %t.large.npy '<i8' '' 1000000
// RUN: %npy write %t.small.npy '<i8' '' 3
// RUN: berth run --check -O1 %s --input %t.large.npy | grep -x 0
// RUN: berth run --check %s --input %t.large.npy | grep -x 0
// RUN: berth run --check %s --input %t.small.npy | grep -x 8
// RUN: berth-opt --berth-compile=opt-level=1 --verify-diagnostics %s -o /dev/null

func.func private @count(%n: index, %total: memref<i32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %square = memref.alloc(%n, %n) : memref<?x?xi32>
  linalg.fill ins(%one : i32) outs(%square : memref<?x?xi32>)
  %v = memref.load %square[%c0, %c0] : memref<?x?xi32>
  %old = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32
  return
}

func.func @main(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %total = memref.alloca() : memref<i32>
  memref.store %zero, %total[] : memref<i32>
  %flags = memref.alloc(%n) : memref<?xi1>
  %small = arith.cmpi slt, %n, %c4 : index
  linalg.fill ins(%small : i1) outs(%flags : memref<?xi1>)
  %loaded = memref.load %flags[%c0] : memref<?xi1>

  affine.if affine_set<()[n] : (3 - n >= 0)>()[%n] {
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
  }
  scf.for %i = %n to %c4 step %c1 {
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
  }
  affine.for %i = %n to 4 {
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
  }
  scf.index_switch %n
  case 1000000 {
    scf.yield
  }
  default {
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
  }

  // expected-note @+1 {{because of this 'scf.if'}}
  scf.if %loaded {
    // expected-remark @+1 {{stays on the heap: its size has no bound, and its code may not run}}
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
  }
  // expected-note @+1 {{because of this 'scf.while'}}
  scf.while (%again = %loaded) : (i1) -> () {
    scf.condition(%again)
  } do {
    // expected-remark @+1 {{its code may not run}}
    func.call @count(%n, %total) : (index, memref<i32>) -> ()
    %no = arith.constant false
    scf.yield %no : i1
  }

  // It grows no faster than a buffer that is there anyway, so it has its place.
  scf.if %loaded {
    %one = arith.constant 1 : i32
    %row = memref.alloc(%n) : memref<?xi32>
    linalg.fill ins(%one : i32) outs(%row : memref<?xi32>)
    %v = memref.load %row[%c0] : memref<?xi32>
    %old = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32
  }

  %key = arith.index_cast %n : index to i64
  cf.switch %key : i64, [default: ^end, 3: ^small]
^small:
  call @count(%n, %total) : (index, memref<i32>) -> ()
  cf.br ^end
^end:
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}
