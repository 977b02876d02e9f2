// Sizes are worked out on entry, before the program has ruled them out. That
// must neither reserve 2^52 bytes nor divide by zero.

// RUN: %npy write %t.n.npy '<i8' '' 1125899906842624
// RUN: %npy write %t.d.npy '<i8' '' 0
// RUN: berth run --check %s --input %t.n.npy --input %t.d.npy | grep -x 0
// RUN: %allocates 1 %s

func.func @main(%n: index, %parts: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %divides = arith.cmpi ne, %parts, %c0 : index
  %result = scf.if %divides -> i32 {
    %length = arith.ceildivui %n, %parts : index
    %a = memref.alloc(%length) : memref<?xi32>
    linalg.fill ins(%one : i32) outs(%a : memref<?xi32>)
    %x = memref.load %a[%c0] : memref<?xi32>
    scf.yield %x : i32
  } else {
    scf.yield %zero : i32
  }
  return %result : i32
}
