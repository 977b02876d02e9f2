// Each iteration makes a new buffer from the old one. The first buffer and the
// new ones share two slots of 400 bytes. Doubling 1 five times gives 32.

// RUN: %returns 32 %s
// RUN: %allocates 1 %s
// RUN: berth compile -O1 --align 4 %s -o %t --json - | %plan 'arena_bytes == 800' \
// RUN:   '[b.placement for b in buffers] == ["rotating"] * 2'
// RUN: not grep memref.copy %t

// A choice that always takes the first slot is caught, by proof and by running.
// RUN: sed -E '/berth.instance/s/select (%[a-z0-9_]+), (%[a-z0-9_]+), %[a-z0-9_]+/select \1, \2, \2/' \
// RUN:   %t > %t.bad
// RUN: %exits 1 berth verify %t.bad 2>&1 | grep "may find each of its slots taken"
// RUN: %exits 1 berth run --check %t.bad

func.func private @run(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %first = memref.alloc() : memref<100xi32>
  linalg.fill ins(%one : i32) outs(%first : memref<100xi32>)
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<100xi32> {
    %new = memref.alloc() : memref<100xi32>
    linalg.add ins(%old, %old : memref<100xi32>, memref<100xi32>) outs(%new : memref<100xi32>)
    scf.yield %new : memref<100xi32>
  }
  %result = memref.load %last[%c1] : memref<100xi32>
  return %result : i32
}

func.func @main() -> i32 {
  %n = arith.constant 5 : index
  %result = call @run(%n) : (index) -> i32
  return %result : i32
}
