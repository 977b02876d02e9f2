// What the compiler refuses, and what it only warns of.

// RUN: berth-opt %s --berth-compile=opt-level=0 --split-input-file --verify-diagnostics \
// RUN:   --allow-unregistered-dialect -o /dev/null

!t = tensor<2xf32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>

func.func @positions(%x: !t) {
  %c1 = arith.constant 1 : index
  %c2 = arith.addi %c1, %c1 : index
  %c3 = arith.constant 3 : index
  %before = arith.constant -3 : index
  %none = berth.seq.empty : !s
  %two = berth.seq.construct %x, %x : (!t, !t) -> !s
  // expected-error @below {{position 2 is out of range for a sequence of length 2: it must be from -2 to 1}}
  %0 = berth.seq.at %two[%c2] : !s -> !t
  // expected-error @below {{position -3 is out of range for a sequence of length 2: it must be from -2 to 1}}
  %1 = berth.seq.erase %two[%before] : !s
  // expected-error @below {{position 3 is out of range for a sequence of length 2: it must be from -2 to 2}}
  %2 = berth.seq.insert %x into %two[%c3] : !t into !s
  // expected-error @below {{position -1 is out of range for a sequence of length 0: it has no element}}
  %3 = berth.seq.erase %none : !s

  %slots = berth.seq.slots %c2 : !r
  // expected-error @below {{position 2 is out of range for a sequence of length 2}}
  berth.seq.store %x into %slots[%c2] : !t into !r
  // expected-error @below {{position -3 is out of range for a sequence of length 2}}
  berth.seq.unset %slots[%before] : !r
  // expected-error @below {{slot 1 is read, and is never set}}
  %4 = berth.seq.at %slots[%c1] : !r -> !t
  call @always_called() : () -> ()
  return
}

func.func private @always_called() {
  %none = berth.seq.empty : !s
  // expected-error @below {{it has no element}}
  %0 = berth.seq.erase %none : !s
  return
}

// -----

!t = tensor<2xf32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>

func.func @may_never_run(%runs: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !s
  %slots = berth.seq.slots %c1 : !r
  scf.if %runs {
    // expected-warning @below {{position 0 is out of range for a sequence of length 0: it has no element; the program stops if it gets here}}
    %0 = berth.seq.at %none[%c0] : !s -> !t
    func.call @sometimes_called() : () -> ()
  }
  scf.for %i = %c0 to %n step %c1 {
    // expected-warning @below {{slot 0 is read, and is never set; the program stops if it gets here}}
    %0 = berth.seq.at %slots[%c0] : !r -> !t
  }
  return
}

func.func private @sometimes_called() {
  %none = berth.seq.empty : !s
  // expected-warning @below {{it has no element; the program stops if it gets here}}
  %0 = berth.seq.erase %none : !s
  return
}

// -----

// expected-error @below {{'!berth.seq<tensor<*xf32>>' has no layout in C, so 'unranked' cannot take or return it; give its elements a rank, or make the function private}}
func.func @unranked(%s: !berth.seq<tensor<*xf32>>) {
  return
}

// -----

// expected-error @below {{has no layout in C, so 'external' cannot take or return it}}
func.func private @external() -> !berth.seq<tensor<*xf32>>

// -----

func.func @unknown_op(%s: !berth.seq<tensor<f32>>) {
  // expected-error @below {{Berth cannot follow a sequence through 'my.keep' as '!berth.seq<tensor<f32>>'; pass it through branches, loops and 'func' ops only}}
  "my.keep"(%s) : (!berth.seq<tensor<f32>>) -> ()
  return
}

// -----

// expected-error @below {{Berth cannot follow a sequence through 'func.func'}}
func.func @in_a_tuple(%pair: tuple<i32, !berth.seq<tensor<f32>>>) {
  return
}

// -----

func.func @internal_op(%table: memref<?xmemref<f32>>) {
  // expected-error @below {{'berth.seq.from_table' is for Berth alone to write; take or return the sequence}}
  %s = "berth.seq.from_table"(%table) : (memref<?xmemref<f32>>) -> !berth.seq<tensor<f32>>
  return
}

// -----

// expected-error @below {{'berth.seq.slots' can only be lowered in a function of a 'builtin.module'}}
%outside = berth.seq.slots %n : !berth.slots<tensor<f32>>
%n = "my.length"() : () -> index

// -----

!s = !berth.seq<tensor<i32>>

func.func @read_in_a_terminator(%n: index, %x: tensor<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {
    %s = berth.seq.construct %x : (tensor<i32>) -> !s
    // expected-error @below {{Berth cannot free a sequence after 'scf.reduce', which uses it last; read its elements before that op}}
    scf.reduce(%zero : i32) {
    ^bb0(%a: i32, %b: i32):
      %t = berth.seq.at %s[%i] : !s -> tensor<i32>
      %y = tensor.extract %t[] : tensor<i32>
      scf.reduce.return %y : i32
    }
  }
  return %sum : i32
}

// -----

!r = !berth.slots<tensor<2xvector<[4]xf32>>>

func.func @scalable(%n: index, %p: index) {
  // expected-error @below {{the size of 'vector<[4]xf32>' is not known; lower it to builtin types first}}
  %slots = berth.seq.slots %n : !r
  berth.seq.unset %slots[%p] : !r
  return
}
