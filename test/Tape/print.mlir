// What -berth-print-tapes shows: which values are rematerialized, which loops
// can get checkpoints, and the storage of tapes and pushed buffers.

// RUN: berth-opt %s -berth-prepare-tapes -berth-print-tapes -o %t.mlir > %t
// RUN: FileCheck %s --check-prefix=VALUES < %t
// RUN: FileCheck %s --check-prefix=LOOPS < %t
// RUN: FileCheck %s --check-prefix=STORAGE < %t

!tape = !berth.tape<f64>

// VALUES-LABEL: values of @flat
// LOOPS-LABEL: loops of @flat
// STORAGE-LABEL: storage of @flat
func.func @flat(%x0: f64, %n: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // STORAGE-NEXT: berth.tape.create at print.mlir:[[#@LINE+1]]:9 is flat, with a depth of maxsi(%arg1, 0)
  %xs = berth.tape.create : !tape
  %squares = berth.tape.create : !tape
  // LOOPS-NEXT: scf.for at print.mlir:[[#@LINE+1]]:11 can be checkpointed
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %x0) -> f64 {
    %square = arith.mulf %x, %x : f64
    // VALUES-NEXT: berth.tape.push at print.mlir:[[#@LINE+1]]:5 stays on its tape
    berth.tape.push %xs, %x : !tape
    // VALUES-NEXT: berth.tape.push at print.mlir:[[#@LINE+1]]:5 is rematerialized by 1 op
    berth.tape.push %squares, %square : !tape
    scf.yield %square : f64
  }
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %last) -> f64 {
    %square = berth.tape.pop %squares : !tape
    %x = berth.tape.pop %xs : !tape
    %both = arith.addf %x, %square : f64
    %next = arith.addf %so_far, %both : f64
    scf.yield %next : f64
  }
  return %sum : f64
}

func.func private @measure() -> f64

// LOOPS-LABEL: loops of @chunked
// STORAGE-LABEL: storage of @chunked
func.func @chunked(%count: memref<index>) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.load %count[] : memref<index>
  // STORAGE-NEXT: grows in chunks: its depth is not known on entry
  %xs = berth.tape.create : !tape
  scf.for %i = %c0 to %n step %c1 {
    // LOOPS-NEXT: cannot be checkpointed: it has an effect that cannot be repeated, because of func.call at print.mlir:[[#@LINE+1]]:10
    %x = func.call @measure() : () -> f64
    berth.tape.push %xs, %x : !tape
  }
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> f64 {
    %x = berth.tape.pop %xs : !tape
    %next = arith.addf %so_far, %x : f64
    scf.yield %next : f64
  }
  return %sum : f64
}

// LOOPS-LABEL: loops of @buffers
// LOOPS-NEXT: can be checkpointed
// LOOPS-NEXT: argument 0 of @buffers is saved once
// STORAGE-LABEL: storage of @buffers
// STORAGE-NEXT: is flat, with a depth of 10
func.func @buffers(%state: memref<4xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %tape = berth.tape.create : !berth.tape<memref<4xf64>>
  scf.for %i = %c0 to %c10 step %c1 {
    // STORAGE-NEXT: memref.alloc at print.mlir:[[#@LINE+1]]:13 has 10 slots of 64 bytes
    %copy = memref.alloc() : memref<4xf64>
    memref.copy %state, %copy : memref<4xf64> to memref<4xf64>
    berth.tape.push %tape, %copy : !berth.tape<memref<4xf64>>
  }
  scf.for %i = %c0 to %c10 step %c1 {
    %copy = berth.tape.pop %tape : !berth.tape<memref<4xf64>>
    memref.copy %copy, %state : memref<4xf64> to memref<4xf64>
  }
  return
}
