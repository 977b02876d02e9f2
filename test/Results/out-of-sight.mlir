// A result counts even if Berth has lost sight of it. The callee puts this one on
// a tape, and frees what it pops.

// RUN: berth compile %s -o /dev/null --json - | %plan 'result_bytes == 400'

func.func private @make(%n: index) -> memref<100xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = memref.alloc() : memref<100xi32>
  %tape = berth.tape.create : !berth.tape<memref<100xi32>>
  cf.br ^again(%n : index)
^again(%left: index):
  %other = memref.alloc() : memref<100xi32>
  berth.tape.push %tape, %result : !berth.tape<memref<100xi32>>
  berth.tape.push %tape, %other : !berth.tape<memref<100xi32>>
  %address = memref.extract_aligned_pointer_as_index %result : memref<100xi32> -> index
  %fewer = arith.subi %left, %c1 : index
  %more = arith.cmpi ugt, %fewer, %c0 : index
  cf.cond_br %more, ^again(%fewer : index), ^end
^end:
  %last = berth.tape.pop %tape : !berth.tape<memref<100xi32>>
  memref.dealloc %last : memref<100xi32>
  return %result : memref<100xi32>
}

func.func @main(%n: index) -> memref<100xi32> {
  %result = call @make(%n) : (index) -> memref<100xi32>
  return %result : memref<100xi32>
}
