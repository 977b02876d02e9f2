// Tensors and memrefs on tapes: what is copied, what is borrowed, and what is
// freed. The check finds a leak, a second free, or a read of a dead buffer.

// RUN: %prints %s -O0 -O1 -O2 stock

// DEFINE: %{plan} = berth compile %s -o /dev/null --json %t.json --entry
// DEFINE: %{has} = %plan < %t.json

!m = memref<2xindex>
!tm = !berth.tape<!m>
!t = tensor<2xindex>
!v = tensor<?xindex>

memref.global "private" constant @constant : !m = dense<[4, 5]>
memref.global "private" @variable : !m = dense<[6, 7]>

// Prints its two elements as digits.
func.func private @show(%m: !m) {
  %tens = affine.load %m[0] : !m
  %ones = affine.load %m[1] : !m
  %both = affine.apply affine_map<(a, b) -> (10 * a + b)>(%tens, %ones)
  vector.print %both : index
  return
}

func.func private @make(%x: index) -> !m {
  %m = memref.alloc() : !m
  linalg.fill ins(%x : index) outs(%m : !m)
  return %m : !m
}

// The tensor is written after each push, and what is popped is written too.
// PRINTS: 2
// PRINTS: 1
// PRINTS: 9
// PRINTS: 3
// RUN: %{plan} tensors && %{has} 'taped.bytes == 3 * 64' 'taped.placement == "fixed"'
func.func @tensors() {
  %c0 = arith.constant 0 : index
  %first = arith.constant dense<9> : !t
  %tape = berth.tape.create : !berth.tape<!t>
  %last = affine.for %i = 1 to 4 iter_args(%t = %first) -> !t {
    berth.tape.push %tape, %t : !berth.tape<!t>
    %next = tensor.insert %i into %t[%c0] : !t
    affine.yield %next : !t
  }
  affine.for %i = 0 to 3 {
    %t = berth.tape.pop %tape : !berth.tape<!t>
    %written = tensor.insert %c0 into %t[%c0] : !t
    %old = tensor.extract %t[%c0] : !t
    %new = tensor.extract %written[%c0] : !t
    %sum = arith.addi %old, %new : index
    vector.print %sum : index
  }
  %x = tensor.extract %last[%c0] : !t
  vector.print %x : index
  return
}

// Tensor i has i elements that are i, so its sum is a square. The first is empty.
// PRINTS: 4
// PRINTS: 1
// PRINTS: 0
func.func private @sizes(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !berth.tape<!v>
  affine.for %i = 0 to %n {
    %v = tensor.splat %i[%i] : !v
    berth.tape.push %tape, %v : !berth.tape<!v>
  }
  affine.for %i = 0 to %n {
    %v = berth.tape.pop %tape : !berth.tape<!v>
    %size = tensor.dim %v, %c0 : !v
    %all = scf.for %j = %c0 to %size step %c1 iter_args(%sum = %c0) -> index {
      %x = tensor.extract %v[%j] : !v
      %more = arith.addi %sum, %x : index
      scf.yield %more : index
    }
    vector.print %all : index
  }
  return
}

// The argument is written after its push, and the variable through what is popped.
// PRINTS: 38
// PRINTS: 45
// PRINTS: 87
// RUN: %{plan} borrowed && %{has} '[buffer.name for buffer in buffers] == ["tape"]'
func.func @borrowed(%argument: !m) {
  %c8 = arith.constant 8 : index
  %constant = memref.get_global @constant : !m
  %variable = memref.get_global @variable : !m
  %tape = berth.tape.create : !tm
  affine.for %i = 0 to 2 {
    berth.tape.push %tape, %variable : !tm
    berth.tape.push %tape, %constant : !tm
    berth.tape.push %tape, %argument : !tm
  }
  affine.store %c8, %argument[1] : !m
  affine.for %i = 0 to 2 {
    %m = berth.tape.pop %tape : !tm
    func.call @show(%m) : (!m) -> ()
  }
  %m = berth.tape.pop %tape : !tm
  affine.store %c8, %m[0] : !m
  call @show(%variable) : (!m) -> ()
  return
}

// Five buffers are each pushed twice, then written. The program's own frees go, or
// the last would be freed twice. It never pops the first three.
// PRINTS: 50
// PRINTS: 50
// PRINTS: 40
// RUN: berth run %s --entry side_by_side --check 2>&1 | grep "^planned .* in 1 allocation$"
// RUN: %{plan} side_by_side && %{has} 'taped.bytes == 5 * 64' 'taped.placement == "fixed"'
func.func @side_by_side() {
  %c0 = arith.constant 0 : index
  %tape = berth.tape.create : !tm
  affine.for %i = 1 to 6 {
    %m = func.call @make(%i) : (index) -> !m
    berth.tape.push %tape, %m : !tm
    berth.tape.push %tape, %m : !tm
    affine.store %c0, %m[1] : !m
  }
  affine.for %i = 0 to 3 {
    %m = berth.tape.pop %tape : !tm
    func.call @show(%m) : (!m) -> ()
    memref.dealloc %m : !m
  }
  return
}

// The buffers of a tape that grows: one is popped and freed, one is returned, and
// the third is never popped.
// PRINTS: 11
// PRINTS: 22
func.func private @on_the_heap(%n: index) -> !m {
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !tm
  cf.br ^loop(%n : index)
^loop(%i: index):
  %m = call @make(%i) : (index) -> !m
  berth.tape.push %tape, %m : !tm
  %less = arith.subi %i, %c1 : index
  %goes_on = arith.cmpi ne, %i, %c1 : index
  cf.cond_br %goes_on, ^loop(%less : index), ^end
^end:
  %freed = berth.tape.pop %tape : !tm
  call @show(%freed) : (!m) -> ()
  memref.dealloc %freed : !m
  %returned = berth.tape.pop %tape : !tm
  return %returned : !m
}

// The second call reuses the arena, while the first result is still in use.
// PRINTS: 22
// PRINTS: 66
func.func private @from_the_arena(%n: index) -> !m {
  %tape = berth.tape.create : !tm
  affine.for %i = 0 to %n {
    %m = func.call @make(%i) : (index) -> !m
    berth.tape.push %tape, %m : !tm
  }
  %last = berth.tape.pop %tape : !tm
  return %last : !m
}

// Each iteration has a tape of its own, so only three buffers need room at a time.
// PRINTS: 33
// PRINTS: 33
// RUN: %{plan} inner_block && %{has} 'taped.bytes == 3 * 64'
func.func @inner_block() {
  affine.for %round = 0 to 2 {
    %tape = berth.tape.create : !tm
    affine.for %i = 1 to 4 {
      %m = func.call @make(%i) : (index) -> !m
      berth.tape.push %tape, %m : !tm
    }
    %last = berth.tape.pop %tape : !tm
    func.call @show(%last) : (!m) -> ()
  }
  return
}

// A popped buffer is still in use when another is made for the same tape, whose
// first buffers are side by side. That is done once, and then in a loop.
// PRINTS: 22
// PRINTS: 22
// PRINTS: 22
func.func private @refill() {
  %tape = berth.tape.create : !tm
  affine.for %i = 0 to 3 {
    %m = func.call @make(%i) : (index) -> !m
    berth.tape.push %tape, %m : !tm
  }
  %top = berth.tape.pop %tape : !tm
  %copy = memref.alloc() : !m
  memref.copy %top, %copy : !m to !m
  affine.for %i = 0 to 2 {
    berth.tape.push %tape, %copy : !tm
  }
  %again = berth.tape.pop %tape : !tm
  call @show(%again) : (!m) -> ()
  return
}

func.func private @refill_in_a_loop() {
  affine.for %round = 0 to 2 {
    %tape = berth.tape.create : !tm
    affine.for %i = 0 to 3 {
      %m = func.call @make(%i) : (index) -> !m
      berth.tape.push %tape, %m : !tm
    }
    %top = berth.tape.pop %tape : !tm
    %copy = memref.alloc() : !m
    memref.copy %top, %copy : !m to !m
    affine.for %i = 0 to 2 {
      berth.tape.push %tape, %copy : !tm
    }
    %again = berth.tape.pop %tape : !tm
    func.call @show(%again) : (!m) -> ()
  }
  return
}

// The program's own frees of a buffer with a layout stay, and are the only ones.
// RUN: berth compile %s -o /dev/null 2>&1 | FileCheck %s
// PRINTS: 1
!spaced = memref<2xindex, strided<[3]>>
func.func private @with_layout(%n: index) {
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !berth.tape<!spaced>
  cf.br ^loop(%n : index)
^loop(%i: index):
  // CHECK: :[[@LINE+1]]:{{.*}} remark: Berth does not free this
  %m = memref.alloc() : !spaced
  memref.store %i, %m[%c1] : !spaced
  berth.tape.push %tape, %m : !berth.tape<!spaced>
  %less = arith.subi %i, %c1 : index
  %goes_on = arith.cmpi ne, %i, %c1 : index
  cf.cond_br %goes_on, ^loop(%less : index), ^end
^end:
  %first = affine.for %j = 0 to %n iter_args(%so_far = %n) -> index {
    %popped = berth.tape.pop %tape : !berth.tape<!spaced>
    %x = memref.load %popped[%c1] : !spaced
    memref.dealloc %popped : !spaced
    %least = arith.minui %so_far, %x : index
    affine.yield %least : index
  }
  vector.print %first : index
  return
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  call @tensors() : () -> ()
  call @sizes(%c3) : (index) -> ()
  %lent = call @make(%c3) : (index) -> !m
  call @borrowed(%lent) : (!m) -> ()
  call @side_by_side() : () -> ()
  %a = call @on_the_heap(%c3) : (index) -> !m
  call @show(%a) : (!m) -> ()
  %b = call @from_the_arena(%c3) : (index) -> !m
  %c = call @from_the_arena(%c7) : (index) -> !m
  call @show(%b) : (!m) -> ()
  call @show(%c) : (!m) -> ()
  call @inner_block() : () -> ()
  call @refill() : () -> ()
  call @refill_in_a_loop() : () -> ()
  call @with_layout(%c3) : (index) -> ()
  // What was borrowed is still there.
  // PRINTS: 38
  call @show(%lent) : (!m) -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
