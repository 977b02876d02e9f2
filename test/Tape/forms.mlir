// Each form that a tape of known depth takes. What is popped is written as the
// digits of a number, so that the order shows.

// RUN: %prints %s -O0 -O1 -O2 stock
// RUN: berth-opt %s --berth-compile --verify-diagnostics -o /dev/null

// DEFINE: %{plan} = berth compile %s -o /dev/null --json %t.json --entry
// DEFINE: %{has} = %plan < %t.json

!t = !berth.tape<index>

func.func private @append(%digits: index, %digit: index) -> index {
  %c10 = arith.constant 10 : index
  %shifted = arith.muli %digits, %c10 : index
  %more = arith.addi %shifted, %digit : index
  return %more : index
}

// i + 1. It is a call, so the reverse loop cannot compute it again.
func.func private @next(%i: index) -> index {
  %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
  return %next : index
}

func.func private @pop(%tape: !t, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%digits = %c0) -> index {
    %x = berth.tape.pop %tape : !t
    %more = func.call @append(%digits, %x) : (index, index) -> index
    scf.yield %more : index
  }
  return %all : index
}

func.func private @filled(%n: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  scf.for %i = %c0 to %n step %c1 {
    %x = func.call @next(%i) : (index) -> index
    berth.tape.push %tape, %x : !t
  }
  return %tape : !t
}

// RUN: %allocates 0 %s --entry forwarded
// PRINTS: 344
func.func @forwarded(%a: index) -> index {
  %b = call @next(%a) : (index) -> index
  %tape = berth.tape.create : !t
  berth.tape.push %tape, %b : !t
  berth.tape.push %tape, %a : !t
  %x = berth.tape.pop %tape : !t
  berth.tape.push %tape, %b : !t
  %y = berth.tape.pop %tape : !t
  %z = berth.tape.pop %tape : !t
  %xy = call @append(%x, %y) : (index, index) -> index
  %xyz = call @append(%xy, %z) : (index, index) -> index
  return %xyz : index
}

// RUN: %allocates 0 %s --entry unread
// PRINTS: 4
func.func @unread(%a: index) -> index {
  %c1000 = arith.constant 1000 : index
  %never_popped = call @filled(%c1000) : (index) -> !t
  %counted = call @filled(%c1000) : (index) -> !t
  affine.for %i = 0 to 1000 {
    %unused = berth.tape.pop %counted : !t
  }
  %b = call @next(%a) : (index) -> index
  return %b : index
}

// For i = 1, 3, 5 it pushes i + 1, and a - i + (i + 1) + i / 2. Only the first needs room.
// RUN: %{plan} recomputed -O1 && %{has} 'len(buffers) == 1' 'tape.bytes == 3 * 8'
// RUN: %{plan} recomputed -O0 && %{has} 'len(buffers) == 2'
// PRINTS: 665442
func.func @recomputed(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %dear = berth.tape.create : !t
  %cheap = berth.tape.create : !t
  affine.for %i = 1 to 7 step 2 {
    %x = func.call @next(%i) : (index) -> index
    %less = arith.subi %a, %i : index
    %sum = arith.addi %less, %x : index
    %half = arith.divui %i, %c2 : index
    %y = arith.addi %sum, %half : index
    berth.tape.push %dear, %x : !t
    berth.tape.push %cheap, %y : !t
  }
  %all = affine.for %i = 0 to 3 iter_args(%digits = %c0) -> index {
    %y = berth.tape.pop %cheap : !t
    %x = berth.tape.pop %dear : !t
    %one = func.call @append(%digits, %y) : (index, index) -> index
    %two = func.call @append(%one, %x) : (index, index) -> index
    affine.yield %two : index
  }
  return %all : index
}

// Each of 1,000 iterations adds 321.
// RUN: %{plan} one_iteration && %{has} 'tape.bytes == 3 * 8'
// PRINTS: 321003
func.func @one_iteration(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c1000 = arith.constant 1000 : index
  %tape = berth.tape.create : !t
  %all = scf.for %i = %c0 to %c1000 step %c1 iter_args(%sum = %a) -> index {
    affine.for %j = 0 to 3 {
      %x = func.call @next(%j) : (index) -> index
      berth.tape.push %tape, %x : !t
    }
    %digits = func.call @pop(%tape, %c3) : (!t, index) -> index
    %more = arith.addi %sum, %digits : index
    scf.yield %more : index
  }
  return %all : index
}

// The tape is made in one function and emptied in another.
// RUN: %{plan} known_on_entry && %{has} 'tape.placement == "symbolic"'
// RUN: %{plan} known_on_entry --bound 0=16 && %{has} 'arena_bytes == 16 * 8'
// PRINTS: 321
func.func @known_on_entry(%n: index) -> index {
  %tape = call @filled(%n) : (index) -> !t
  %all = call @pop(%tape, %n) : (!t, index) -> index
  return %all : index
}

// It pushes a, then twice: 1 0 2 1 and the outer variable.
// RUN: %allocates 1 %s --entry nested
// RUN: %{plan} nested && %{has} 'tape.bytes == 11 * 8' 'tape.placement == "fixed"'
// PRINTS: 81201712013
func.func @nested(%a: index) -> index {
  %c11 = arith.constant 11 : index
  %tape = berth.tape.create : !t
  berth.tape.push %tape, %a : !t
  affine.for %i = 7 to 9 {
    affine.for %j = 0 to 2 {
      %x = func.call @next(%j) : (index) -> index
      berth.tape.push %tape, %x : !t
      berth.tape.push %tape, %j : !t
    }
    berth.tape.push %tape, %i : !t
  }
  %all = call @pop(%tape, %c11) : (!t, index) -> index
  return %all : index
}

// It pushes each number below 6 but a, and has room for all 6.
// RUN: %{plan} counts_up && %{has} 'tape.bytes == 6 * 8' 'tape.placement == "fixed"'
// PRINTS: 54210
func.func @counts_up(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %tape = berth.tape.create : !t
  %end = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi slt, %i, %c6 : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    %differs = arith.cmpi ne, %i, %a : index
    scf.if %differs {
      berth.tape.push %tape, %i : !t
    }
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  %all = call @pop(%tape, %c5) : (!t, index) -> index
  return %all : index
}

// RUN: %{plan} shared && %{has} 'tape.bytes == 6 * 8'
// PRINTS: 876210
func.func @shared() -> index {
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c9 = arith.constant 9 : index
  %tape = berth.tape.create : !t
  // expected-remark @below {{this loop runs in order, since its iterations share a tape}}
  scf.forall (%i) in (3) {
    berth.tape.push %tape, %i : !t
  }
  // expected-remark @below {{this loop runs in order, since its iterations share a tape}}
  scf.parallel (%i) = (%c6) to (%c9) step (%c1) {
    berth.tape.push %tape, %i : !t
  }
  %all = call @pop(%tape, %c6) : (!t, index) -> index
  return %all : index
}

// With a tape for each iteration, the loop stays parallel.
// RUN: berth compile %s | grep -c scf.parallel | grep -x 1
// PRINTS: 963
func.func @not_shared() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %all = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%c0) -> index {
    %tape = func.call @filled(%c3) : (index) -> !t
    %digits = func.call @pop(%tape, %c3) : (!t, index) -> index
    scf.reduce(%digits : index) {
    ^bb0(%x: index, %y: index):
      %sum = arith.addi %x, %y : index
      scf.reduce.return %sum : index
    }
  }
  return %all : index
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %0 = call @forwarded(%c3) : (index) -> index
  vector.print %0 : index
  %1 = call @unread(%c3) : (index) -> index
  vector.print %1 : index
  %2 = call @recomputed(%c3) : (index) -> index
  vector.print %2 : index
  %3 = call @one_iteration(%c3) : (index) -> index
  vector.print %3 : index
  %4 = call @known_on_entry(%c3) : (index) -> index
  vector.print %4 : index
  %5 = call @nested(%c3) : (index) -> index
  vector.print %5 : index
  %6 = call @counts_up(%c3) : (index) -> index
  vector.print %6 : index
  %7 = call @shared() : () -> index
  vector.print %7 : index
  %8 = call @not_shared() : () -> index
  vector.print %8 : index
  %zero = arith.constant 0 : i32
  return %zero : i32
}
