// A pool of over 64 MiB needs a --bound that accounts for its size. One on another
// argument does not, nor one on the length where the elements' bound is only proven.

// DEFINE: %{compile} = berth compile -O1 %s -o /dev/null
// RUN: %{compile} --entry stated --bound 0=1000 --json - | %plan 'arena_bytes > 1000 * 2**18'
// RUN: %{compile} --entry proven_length --bound 1=4 --json - 2> %t | %plan 'arena_bytes < 2**20'
// RUN: grep "its bounds allow more than 64 MiB" %t
// RUN: %{compile} --entry proven_size --bound 0=4 --json - | %plan 'arena_bytes < 2**20'

!t = tensor<?xi32>
!s = !berth.seq<!t>

func.func @stated(%length: index) -> i32 {
  %size = arith.constant 65536 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !s
  %all = scf.for %i = %c0 to %length step %c1 iter_args(%sofar = %none) -> !s {
    %v = arith.index_cast %i : index to i32
    %element = tensor.splat %v[%size] : !t
    %longer = berth.seq.insert %element into %sofar : !t into !s
    scf.yield %longer : !s
  }
  %position = arith.subi %length, %c1 : index
  %last = berth.seq.at %all[%position] : !s -> !t
  %result = tensor.extract %last[%c0] : !t
  return %result : i32
}

func.func @proven_length(%any: index, %unrelated: index) -> i32 {
  %size = arith.constant 65536 : index
  %most = arith.constant 100000 : index
  %length = arith.remui %any, %most : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !s
  %all = scf.for %i = %c0 to %length step %c1 iter_args(%sofar = %none) -> !s {
    %v = arith.index_cast %i : index to i32
    %element = tensor.splat %v[%size] : !t
    %longer = berth.seq.insert %element into %sofar : !t into !s
    scf.yield %longer : !s
  }
  %position = arith.subi %length, %c1 : index
  %last = berth.seq.at %all[%position] : !s -> !t
  %result = tensor.extract %last[%c0] : !t
  return %result : i32
}

func.func @proven_size(%length: index, %any: index) -> i32 {
  %most = arith.constant 100000000 : index
  %size = arith.remui %any, %most : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !s
  %all = scf.for %i = %c0 to %length step %c1 iter_args(%sofar = %none) -> !s {
    %v = arith.index_cast %i : index to i32
    %element = tensor.splat %v[%size] : !t
    %longer = berth.seq.insert %element into %sofar : !t into !s
    scf.yield %longer : !s
  }
  %position = arith.subi %length, %c1 : index
  %last = berth.seq.at %all[%position] : !s -> !t
  %result = tensor.extract %last[%c0] : !t
  return %result : i32
}
