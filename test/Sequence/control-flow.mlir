// A sequence passes through each kind of branch and loop. Each branch is taken
// both ways, with the old version still in use, and nothing leaks.

// RUN: %prints %s -O0 -O1 -O2 stock

!t = tensor<1xi32>
!s = !berth.seq<!t>

func.func private @append(%s: !s, %number: index) -> !s {
  %x = arith.index_cast %number : index to i32
  %t = tensor.from_elements %x : !t
  %more = berth.seq.insert %t into %s : !t into !s
  return %more : !s
}

func.func private @show(%s: !s) {
  %all = berth.seq.concat %s axis 0 : !s -> tensor<?xi32>
  %u = tensor.cast %all : tensor<?xi32> to tensor<*xi32>
  call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
  return
}

func.func private @loops(%base: !s) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %none = berth.seq.empty : !s
  // Two sequences change places in each iteration.
  %a, %b = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %base, %y = %none) -> (!s, !s) {
    %more = func.call @append(%x, %i) : (!s, index) -> !s
    scf.yield %y, %more : !s, !s
  }
  call @show(%b) : (!s) -> ()
  // PRINTS: [4]: [7, 8, 0, 2]

  %filled = scf.while (%s = %a) : (!s) -> !s {
    %n = berth.seq.length %s : !s
    %is_short = arith.cmpi ult, %n, %c4 : index
    scf.condition(%is_short) %s : !s
  } do {
  ^bb0(%s: !s):
    %n = berth.seq.length %s : !s
    %more = func.call @append(%s, %n) : (!s, index) -> !s
    scf.yield %more : !s
  }
  %rotated = affine.for %i = 0 to 3 iter_args(%s = %filled) -> !s {
    %first = berth.seq.at %s[%c0] : !s -> !t
    %rest = berth.seq.erase %s[%c0] : !s
    %next = berth.seq.insert %first into %rest : !t into !s
    affine.yield %next : !s
  }
  call @show(%rotated) : (!s) -> ()
  // PRINTS: [4]: [3, 1, 1, 2]
  return
}

func.func private @branches(%base: !s) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %switched = scf.index_switch %i -> !s
    case 0 {
      %none = berth.seq.empty : !s
      scf.yield %none : !s
    }
    case 1 {
      %fewer = berth.seq.erase %base : !s
      scf.yield %fewer : !s
    }
    default {
      scf.yield %base : !s
    }
    %is_second = arith.cmpi eq, %i, %c1 : index
    %branched = scf.if %is_second -> !s {
      %more = func.call @append(%switched, %i) : (!s, index) -> !s
      scf.yield %more : !s
    } else {
      scf.yield %switched : !s
    }
    %longer = func.call @append(%branched, %c3) : (!s, index) -> !s
    %is_third = arith.cmpi ugt, %i, %c1 : index
    %chosen = arith.select %is_third, %branched, %longer : !s
    func.call @show(%chosen) : (!s) -> ()
  }
  // PRINTS: [1]: [3]
  // PRINTS: [3]: [7, 1, 3]
  // PRINTS: [2]: [7, 8]
  return
}

// The steps append 0, go back to the start, append 2, and do nothing.
func.func private @blocks(%base: !s) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  cf.br ^step(%c0, %base : index, !s)
^step(%i: index, %s: !s):
  %which = arith.index_cast %i : index to i32
  cf.switch %which : i32, [default: ^next(%s : !s), 0: ^append, 1: ^next(%base : !s), 2: ^append]
^append:
  %more = call @append(%s, %i) : (!s, index) -> !s
  cf.br ^next(%more : !s)
^next(%changed: !s):
  %j = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi ult, %j, %c4 : index
  cf.cond_br %goes_on, ^step(%j, %changed : index, !s), ^end
^end:
  call @show(%changed) : (!s) -> ()
  // PRINTS: [3]: [7, 8, 2]
  return
}

func.func private @count_down(%s: !s, %n: index) -> !s {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_done = arith.cmpi eq, %n, %c0 : index
  %all = scf.if %is_done -> !s {
    scf.yield %s : !s
  } else {
    %more = func.call @append(%s, %n) : (!s, index) -> !s
    %less = arith.subi %n, %c1 : index
    %rest = func.call @count_down(%more, %less) : (!s, index) -> !s
    scf.yield %rest : !s
  }
  return %all : !s
}

func.func private @calls(%base: !s) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %append = func.constant @append : (!s, index) -> !s
  %count_down = func.constant @count_down : (!s, index) -> !s
  scf.for %i = %c2 to %c4 step %c1 {
    %is_first = arith.cmpi eq, %i, %c2 : index
    %function = arith.select %is_first, %append, %count_down : (!s, index) -> !s
    %more = func.call_indirect %function(%base, %i) : (!s, index) -> !s
    func.call @show(%more) : (!s) -> ()
  }
  // PRINTS: [3]: [7, 8, 2]
  // PRINTS: [5]: [7, 8, 3, 2, 1]
  return
}

func.func @main() -> i32 {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %none = berth.seq.empty : !s
  %one = call @append(%none, %c7) : (!s, index) -> !s
  %base = call @append(%one, %c8) : (!s, index) -> !s
  call @loops(%base) : (!s) -> ()
  call @branches(%base) : (!s) -> ()
  call @blocks(%base) : (!s) -> ()
  call @calls(%base) : (!s) -> ()
  call @show(%base) : (!s) -> ()
  // PRINTS: [2]: [7, 8]
  %zero = arith.constant 0 : i32
  return %zero : i32
}

func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})
