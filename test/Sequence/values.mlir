// No op changes a sequence or an element that something still uses, but a store
// changes slots for all who have them. Each element is freed, whether it is read
// never, once or often, or is erased or overwritten.

// RUN: %prints %s -O0 -O1 -O2 stock

!t = tensor<2xi32>
!m = memref<2xi32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>

func.func private @show(%all: tensor<?xi32>) {
  %u = tensor.cast %all : tensor<?xi32> to tensor<*xi32>
  call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
  return
}

func.func private @versions(%first: index, %last: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : i32
  %a = tensor.splat %one : !t
  %b = tensor.splat %two : !t
  %old = berth.seq.construct %a, %b : (!t, !t) -> !s
  %never_read = berth.seq.insert %b into %old[%first] : !t into !s

  // A write to a tensor after its insert, and one to an element that is shared.
  %a_written = tensor.insert %nine into %a[%c0] : !t
  %read = berth.seq.at %old[%last] : !s -> !t
  %fewer = berth.seq.erase %old[%last] : !s
  %b_written = tensor.insert %nine into %read[%c1] : !t
  %more = berth.seq.insert %b_written into %fewer[%first] : !t into !s
  %new = berth.seq.insert %a_written into %more : !t into !s
  %all_new = berth.seq.concat %new axis 0 : !s -> tensor<?xi32>
  call @show(%all_new) : (tensor<?xi32>) -> ()
  // PRINTS: [6]: [2, 9, 1, 1, 9, 1]
  %all_old = berth.seq.concat %old axis 0 : !s -> tensor<?xi32>
  call @show(%all_old) : (tensor<?xi32>) -> ()
  // PRINTS: [4]: [1, 1, 2, 2]

  // An element outlives its sequence, and a later one does not take its place.
  %kept = berth.seq.at %new[%first] : !s -> !t
  %c = tensor.splat %nine : !t
  %rest = berth.seq.erase %new[%first] : !s
  %later = berth.seq.insert %c into %rest[%first] : !t into !s
  %twice = berth.seq.insert %kept into %later : !t into !s
  %thrice = berth.seq.insert %kept into %twice : !t into !s
  %all_kept = berth.seq.concat %thrice axis 0 : !s -> tensor<?xi32>
  call @show(%all_kept) : (tensor<?xi32>) -> ()
  // PRINTS: [10]: [9, 9, 1, 1, 9, 1, 2, 9, 2, 9]
  return
}

func.func private @slots(%first: index, %last: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %slots = berth.seq.slots %c2 : !r
  %is_first = arith.cmpi eq, %first, %c0 : index
  %other = berth.seq.slots %c2 : !r
  %alias = arith.select %is_first, %slots, %other : !r

  // A store takes what the buffer holds at that moment.
  %buffer = memref.alloc() : !m
  linalg.fill ins(%one : i32) outs(%buffer : !m)
  berth.seq.store %buffer into %slots[%first] : !m into !r
  berth.seq.store %buffer into %slots[%last] : !m into !r
  linalg.fill ins(%two : i32) outs(%buffer : !m)
  berth.seq.store %buffer into %alias[%last] : !m into !r

  // What is read is a buffer of its own, and an insert gives new slots.
  %read = berth.seq.at %slots[%first] : !r -> !m
  memref.store %three, %read[%c0] : !m
  %longer = berth.seq.insert %read into %slots : !m into !r
  berth.seq.unset %slots[%first] : !r
  berth.seq.store %read into %slots[%first] : !m into !r
  %all = berth.seq.concat %slots axis 0 : !r -> tensor<?xi32>
  call @show(%all) : (tensor<?xi32>) -> ()
  // PRINTS: [4]: [3, 1, 2, 2]
  %all_longer = berth.seq.concat %longer axis 0 : !r -> tensor<?xi32>
  call @show(%all_longer) : (tensor<?xi32>) -> ()
  // PRINTS: [6]: [1, 1, 2, 2, 3, 1]
  return
}

// The last piece of a split is short, and a concat of nothing keeps only the sizes
// that a type gives.
func.func private @edges() {
  %c2 = arith.constant 2 : index
  %last = arith.constant -1 : index
  %five = arith.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %pairs = berth.seq.split %five by %c2 axis 0 : (tensor<5xi32>, index) -> !berth.seq<tensor<?xi32>>
  %short = berth.seq.at %pairs[%last] : !berth.seq<tensor<?xi32>> -> tensor<?xi32>
  call @show(%short) : (tensor<?xi32>) -> ()
  // PRINTS: [1]: [5]

  %none = berth.seq.empty : !berth.seq<tensor<?x3xi32>>
  %nothing = berth.seq.concat %none axis 0 stack : !berth.seq<tensor<?x3xi32>> -> tensor<?x?x?xi32>
  affine.for %axis = 0 to 3 {
    %size = tensor.dim %nothing, %axis : tensor<?x?x?xi32>
    vector.print %size : index
  }
  // PRINTS: 0
  // PRINTS: 0
  // PRINTS: 3
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %minus_one = arith.constant -1 : index
  %first = call @hide(%c0) : (index) -> index
  %last = call @hide(%minus_one) : (index) -> index
  call @versions(%first, %last) : (index, index) -> ()
  call @slots(%first, %last) : (index, index) -> ()
  call @edges() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}

memref.global @hidden : memref<index> = dense<0>

// Gives a number back, in a way that the compiler cannot follow.
func.func private @hide(%number: index) -> index {
  %global = memref.get_global @hidden : memref<index>
  %zero = memref.load %global[] : memref<index>
  %same = arith.addi %number, %zero : index
  return %same : index
}

func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})
