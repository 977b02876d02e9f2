// Each function makes `%n` appends and gives a sum of all that it appended.

!element = tensor<4xi64>
!seq = !berth.seq<!element>

func.func private @element(%i: index) -> !element {
  %number = arith.index_cast %i : index to i64
  %empty = tensor.empty() : !element
  %element = linalg.fill ins(%number : i64) outs(%empty : !element) -> !element
  return %element : !element
}

func.func private @sum(%seq: !seq) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %length = berth.seq.length %seq : !seq
  %sum = scf.for %i = %c0 to %length step %c1 iter_args(%so_far = %zero) -> i64 {
    %element = berth.seq.at %seq[%i] : !seq -> !element
    %number = tensor.extract %element[%c1] : !element
    %next = arith.addi %so_far, %number : i64
    scf.yield %next : i64
  }
  return %sum : i64
}

func.func @append(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !seq
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%seq = %none) -> !seq {
    %element = func.call @element(%i) : (index) -> !element
    %longer = berth.seq.insert %element into %seq : !element into !seq
    scf.yield %longer : !seq
  }
  %sum = func.call @sum(%all) : (!seq) -> i64
  return %sum : i64
}

// In each iteration, it appends twice and erases the second again in a branch.
func.func @stack(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !seq
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%seq = %none) -> !seq {
    %element = func.call @element(%i) : (index) -> !element
    %once = berth.seq.insert %element into %seq : !element into !seq
    %twice = berth.seq.insert %element into %once : !element into !seq
    %length = berth.seq.length %twice : !seq
    %isLong = arith.cmpi ugt, %length, %i : index
    %kept = scf.if %isLong -> !seq {
      %shorter = berth.seq.erase %twice : !seq
      scf.yield %shorter : !seq
    } else {
      scf.yield %twice : !seq
    }
    scf.yield %kept : !seq
  }
  %sum = func.call @sum(%all) : (!seq) -> i64
  return %sum : i64
}
