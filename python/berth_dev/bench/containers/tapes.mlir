// Each function pushes `%n` numbers, pops them, and mixes them in that order.

!tape = !berth.tape<i64>

func.func private @mix(%so_far: i64, %value: i64) -> i64 {
  %three = arith.constant 3 : i64
  %scaled = arith.muli %so_far, %three : i64
  %mixed = arith.xori %scaled, %value : i64
  return %mixed : i64
}

func.func private @unwind(%tape: !tape, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %all = scf.for %i = %zero to %n step %one iter_args(%so_far = %zero) -> i64 : i64 {
    %value = berth.tape.pop %tape : !tape
    %mixed = func.call @mix(%so_far, %value) : (i64, i64) -> i64
    scf.yield %mixed : i64
  }
  return %all : i64
}

// Its depth is known on entry.
func.func @flat(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %tape = berth.tape.create : !tape
  %last = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> i64 : i64 {
    berth.tape.push %tape, %x : !tape
    %next = func.call @mix(%x, %i) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  %all = func.call @unwind(%tape, %n) : (!tape, i64) -> i64
  return %all : i64
}

// Berth does not count the iterations of a loop of branches.
func.func @chunked(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %tape = berth.tape.create : !tape
  cf.br ^step(%zero, %one : i64, i64)
^step(%i: i64, %x: i64):
  berth.tape.push %tape, %x : !tape
  %next = func.call @mix(%x, %i) : (i64, i64) -> i64
  %later = arith.addi %i, %one : i64
  %goesOn = arith.cmpi slt, %later, %n : i64
  cf.cond_br %goesOn, ^step(%later, %next : i64, i64), ^done
^done:
  %all = func.call @unwind(%tape, %n) : (!tape, i64) -> i64
  return %all : i64
}
