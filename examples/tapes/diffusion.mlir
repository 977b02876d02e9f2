// Differentiates 500 time steps of heat flow on a ring of 128 cells, with respect
// to the conductivity k:
//
//   u'[i] = u[i] + k (u[i-1] - 2 u[i] + u[i+1]) - u[i]^3 / 1000
//
// The loss is the sum of the squares of the last state. The forward sweep tapes
// each state, and says nothing of checkpoints.

!state = memref<128xf64>
!tape = !berth.tape<!state>

// u[i-1] - 2 u[i] + u[i+1]
func.func private @curvature(%u: !state, %i: index) -> f64 {
  %c1 = arith.constant 1 : index
  %c127 = arith.constant 127 : index
  %before = arith.addi %i, %c127 : index
  %after = arith.addi %i, %c1 : index
  %left_cell = arith.andi %before, %c127 : index
  %right_cell = arith.andi %after, %c127 : index
  %left = memref.load %u[%left_cell] : !state
  %here = memref.load %u[%i] : !state
  %right = memref.load %u[%right_cell] : !state
  %sides = arith.addf %left, %right : f64
  %twice = arith.addf %here, %here : f64
  %curvature = arith.subf %sides, %twice : f64
  return %curvature : f64
}

// Gives the loss, and its derivative.
func.func @main(%k: f64) -> (f64, f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %cells = arith.constant 128 : index
  %steps = arith.constant 500 : index
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %cooling = arith.constant 0.001 : f64
  %cooling_slope = arith.constant 0.003 : f64

  %first = memref.alloc() : !state
  scf.for %i = %c0 to %cells step %c1 {
    %is_hot = arith.cmpi ult, %i, %c16 : index
    %heat = arith.select %is_hot, %one, %zero : f64
    memref.store %heat, %first[%i] : !state
  }

  %tape = berth.tape.create : !tape
  %last = scf.for %t = %c0 to %steps step %c1 iter_args(%u = %first) -> !state {
    berth.tape.push %tape, %u : !tape
    %next = memref.alloc() : !state
    scf.for %i = %c0 to %cells step %c1 {
      %here = memref.load %u[%i] : !state
      %curvature = func.call @curvature(%u, %i) : (!state, index) -> f64
      %flow = arith.mulf %k, %curvature : f64
      %square = arith.mulf %here, %here : f64
      %cube = arith.mulf %square, %here : f64
      %lost = arith.mulf %cooling, %cube : f64
      %warmed = arith.addf %here, %flow : f64
      %cooled = arith.subf %warmed, %lost : f64
      memref.store %cooled, %next[%i] : !state
    }
    scf.yield %next : !state
  }

  %seed = memref.alloc() : !state
  %loss = scf.for %i = %c0 to %cells step %c1 iter_args(%sum = %zero) -> f64 {
    %here = memref.load %last[%i] : !state
    %twice = arith.addf %here, %here : f64
    memref.store %twice, %seed[%i] : !state
    %square = arith.mulf %here, %here : f64
    %more = arith.addf %sum, %square : f64
    scf.yield %more : f64
  }

  %adjoint, %derivative = scf.for %t = %c0 to %steps step %c1
      iter_args(%du = %seed, %dk = %zero) -> (!state, f64) {
    %u = berth.tape.pop %tape : !tape
    %earlier = memref.alloc() : !state
    %more = scf.for %i = %c0 to %cells step %c1 iter_args(%sum = %dk) -> f64 {
      %here = memref.load %u[%i] : !state
      %d = memref.load %du[%i] : !state
      %d_curvature = func.call @curvature(%du, %i) : (!state, index) -> f64
      %flow = arith.mulf %k, %d_curvature : f64
      %square = arith.mulf %here, %here : f64
      %slope = arith.mulf %cooling_slope, %square : f64
      %lost = arith.mulf %slope, %d : f64
      %warmed = arith.addf %d, %flow : f64
      %cooled = arith.subf %warmed, %lost : f64
      memref.store %cooled, %earlier[%i] : !state
      %curvature = func.call @curvature(%u, %i) : (!state, index) -> f64
      %term = arith.mulf %d, %curvature : f64
      %next = arith.addf %sum, %term : f64
      scf.yield %next : f64
    }
    scf.yield %earlier, %more : !state, f64
  }
  return %loss, %derivative : f64, f64
}
