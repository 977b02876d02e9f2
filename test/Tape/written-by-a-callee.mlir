// The forward loop reads a global that a call changes before the reverse loop.
// A replay must see the old value.

// RUN: berth run %s --check | grep -x 1502501
// RUN: berth run %s --budget 1KiB --check | grep -x 1502501
// RUN: berth compile %s --budget 1KiB | grep berth.checkpoints

memref.global "private" @g : memref<1xi64> = dense<3>
func.func private @poke() attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k = arith.constant 5 : i64
  %g = memref.get_global @g : memref<1xi64>
  memref.store %k, %g[%c0] : memref<1xi64>
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000 : index
  %one = arith.constant 1 : i64
  %g = memref.get_global @g : memref<1xi64>
  %tape = berth.tape.create : !berth.tape<i64>
  %x = scf.for %i = %c0 to %n step %c1 iter_args(%s = %one) -> i64 {
    berth.tape.push %tape, %s : !berth.tape<i64>
    %k = memref.load %g[%c0] : memref<1xi64>
    %t = arith.addi %s, %k : i64
    scf.yield %t : i64
  }
  call @poke() : () -> ()
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> i64 {
    %p = berth.tape.pop %tape : !berth.tape<i64>
    %t = arith.addi %s, %p : i64
    scf.yield %t : i64
  }
  return %y : i64
}
