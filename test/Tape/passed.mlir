// Buffers on tapes that pass through functions that cannot be inlined. The check
// finds a leak, a second free, or a read of a dead buffer.

// RUN: %prints %s -O0 -O1 -O2 stock

!m = memref<2xindex>
!tm = !berth.tape<!m>

func.func private @show(%m: !m) {
  %x = affine.load %m[1] : !m
  vector.print %x : index
  return
}

// Pushes a buffer of its own for each of i down to 1, and then the one given.
func.func private @descend(%tape: !tm, %i: index, %given: !m) {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : !m
  linalg.fill ins(%i : index) outs(%m : !m)
  berth.tape.push %tape, %m : !tm
  %goes_on = arith.cmpi ne, %i, %c1 : index
  scf.if %goes_on {
    %less = arith.subi %i, %c1 : index
    func.call @descend(%tape, %less, %given) : (!tm, index, !m) -> ()
  } else {
    berth.tape.push %tape, %given : !tm
  }
  return
}

func.func @top(%tape: !tm) -> !m attributes {no_inline} {
  %m = berth.tape.pop %tape : !tm
  return %m : !m
}

func.func private @discard(%tape: !tm) attributes {no_inline} {
  %m = berth.tape.pop %tape : !tm
  memref.dealloc %m : !m
  return
}

// The 7 is written after its push. The 1 is freed, and the 3 and 4 never popped.
// PRINTS: 7
// PRINTS: 2
func.func private @recursion() {
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %tape = berth.tape.create : !tm
  %own = memref.alloc() : !m
  call @descend(%tape, %c4, %own) : (!tm, index, !m) -> ()
  affine.store %c7, %own[1] : !m
  %a = call @top(%tape) : (!tm) -> !m
  call @discard(%tape) : (!tm) -> ()
  %b = call @top(%tape) : (!tm) -> !m
  call @show(%a) : (!m) -> ()
  call @show(%b) : (!m) -> ()
  return
}

func.func private @filled(%given: !m) -> !tm attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %tape = berth.tape.create : !tm
  call @descend(%tape, %c2, %given) : (!tm, index, !m) -> ()
  return %tape : !tm
}

// The buffers outlive the function that makes their tape.
// PRINTS: 9
// PRINTS: 1
func.func private @returned(%lent: !m) {
  %tape = call @filled(%lent) : (!m) -> !tm
  affine.for %i = 0 to 2 {
    %m = berth.tape.pop %tape : !tm
    func.call @show(%m) : (!m) -> ()
  }
  return
}

// It frees one of its own buffers, and returns the one that it has borrowed.
// PRINTS: 9
func.func private @gives_back(%lent: !m, %n: index) -> !m {
  %tape = berth.tape.create : !tm
  berth.tape.push %tape, %lent : !tm
  affine.for %i = 0 to %n {
    %m = memref.alloc() : !m
    berth.tape.push %tape, %m : !tm
  }
  affine.for %i = 0 to %n {
    %m = berth.tape.pop %tape : !tm
    memref.dealloc %m : !m
  }
  %first = berth.tape.pop %tape : !tm
  return %first : !m
}

// It neither makes nor pops anything, so it has no value to find a block by.
func.func private @relay(%tape: !tm, %m: !m) attributes {no_inline} {
  berth.tape.push %tape, %m : !tm
  return
}

// PRINTS: 9
func.func private @relayed(%lent: !m) {
  %tape = berth.tape.create : !tm
  call @relay(%tape, %lent) : (!tm, !m) -> ()
  %m = berth.tape.pop %tape : !tm
  call @show(%m) : (!m) -> ()
  return
}

!t = tensor<?x2x?xf16>
!tt = !berth.tape<!t>

// Level i pushes i x 2 x 300i elements, each the sum of i and its position.
func.func private @levels(%tape: !tt, %i: index) {
  %c1 = arith.constant 1 : index
  %wide = affine.apply affine_map<(i) -> (300 * i)>(%i)
  %t = tensor.generate %i, %wide {
  ^bb0(%a: index, %b: index, %c: index):
    %sum = affine.apply affine_map<(i, a, b, c) -> (i + a + b + c)>(%i, %a, %b, %c)
    %number = arith.index_cast %sum : index to i32
    %x = arith.sitofp %number : i32 to f16
    tensor.yield %x : f16
  } : !t
  berth.tape.push %tape, %t : !tt
  %goes_on = arith.cmpi ne, %i, %c1 : index
  scf.if %goes_on {
    %less = arith.subi %i, %c1 : index
    func.call @levels(%tape, %less) : (!tt, index) -> ()
  }
  return
}

// PRINTS: 300
// PRINTS: 4
// PRINTS: 600
// PRINTS: 6
func.func private @tensors() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %tape = berth.tape.create : !tt
  call @levels(%tape, %c3) : (!tt, index) -> ()
  affine.for %i = 0 to 2 {
    %t = berth.tape.pop %tape : !tt
    %wide = tensor.dim %t, %c2 : !t
    vector.print %wide : index
    %x = tensor.extract %t[%i, %c1, %c2] : !t
    %number = arith.fptosi %x : f16 to i32
    vector.print %number : i32
  }
  return
}

!bits = !berth.tape<tensor<?xi1>>
func.func private @push_bits(%tape: !bits, %n: index) attributes {no_inline} {
  %true = arith.constant true
  %t = tensor.splat %true[%n] : tensor<?xi1>
  berth.tape.push %tape, %t : !bits
  return
}

// A size takes many elements of one bit.
// PRINTS: 0
// PRINTS: 37
func.func private @narrow() {
  %c0 = arith.constant 0 : index
  %c37 = arith.constant 37 : index
  %tape = berth.tape.create : !bits
  call @push_bits(%tape, %c37) : (!bits, index) -> ()
  call @push_bits(%tape, %c0) : (!bits, index) -> ()
  affine.for %i = 0 to 2 {
    %t = berth.tape.pop %tape : !bits
    %size = tensor.dim %t, %c0 : tensor<?xi1>
    vector.print %size : index
  }
  return
}

func.func @main() -> i32 {
  %c9 = arith.constant 9 : index
  %lent = memref.alloc() : !m
  linalg.fill ins(%c9 : index) outs(%lent : !m)
  call @recursion() : () -> ()
  call @returned(%lent) : (!m) -> ()
  %back = call @gives_back(%lent, %c9) : (!m, index) -> !m
  call @show(%back) : (!m) -> ()
  call @relayed(%lent) : (!m) -> ()
  call @tensors() : () -> ()
  call @narrow() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
