// A dynamic size goes through a callee and round a loop. The arena and the
// result are the only allocations, and a bound on the batch fixes the arena.

// RUN: %allocates 2 %s
// RUN: %allocates 2 %s --bound 0:0=16
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan 'arena_bytes is None'

// Two slots and the callee's temporary, of 16 * 16 * 4 bytes each.
// RUN: berth compile -O1 %s --bound 0:0=16 -o /dev/null --json - | %plan \
// RUN:   'arena_bytes == 3 * 1024 and result_bytes == 1024'

func.func private @layer(%x: tensor<?x16xf32>) -> tensor<?x16xf32> {
  %a = tosa.tanh %x : (tensor<?x16xf32>) -> tensor<?x16xf32>
  %b = tosa.add %a, %x : (tensor<?x16xf32>, tensor<?x16xf32>) -> tensor<?x16xf32>
  return %b : tensor<?x16xf32>
}

func.func @main(%x: tensor<?x16xf32>) -> tensor<?x16xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %first = tosa.abs %x : (tensor<?x16xf32>) -> tensor<?x16xf32>
  %last = scf.for %i = %c0 to %c5 step %c1 iter_args(%old = %first) -> tensor<?x16xf32> {
    %new = func.call @layer(%old) : (tensor<?x16xf32>) -> tensor<?x16xf32>
    scf.yield %new : tensor<?x16xf32>
  }
  return %last : tensor<?x16xf32>
}
