// The routines on counted blocks, which sequences and tapes share.
// BlockLayout.h has the layout of a block, and RoutineLibrary.h says how a
// routine is copied into a program.

!block = memref<?xi8>
!constant = () -> index
!get = (!block, index) -> index
!set = (!block, index, index) -> ()
!test = (!block) -> i1

// Constants of the layout.
func.func private @countWord() -> index
func.func private @lengthWord() -> index
func.func private @kindWord() -> index
func.func private @ownedKind() -> index

// The null block. Berth gives it its size and its zeros.
memref.global "private" constant @zeros : memref<0xi8>

// Returns word %i of the block.
func.func @get(%block: !block, %i: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.addi %i, %c1 : index
  %words = memref.view %block[%c0][%n] : !block to memref<?xi64>
  %word = memref.load %words[%i] : memref<?xi64>
  %number = arith.index_cast %word : i64 to index
  return %number : index
}

// Sets word %i of the block.
func.func @set(%block: !block, %i: index, %number: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.addi %i, %c1 : index
  %words = memref.view %block[%c0][%n] : !block to memref<?xi64>
  %word = arith.index_cast %number : index to i64
  memref.store %word, %words[%i] : memref<?xi64>
  return
}

// Adds to the reference count, and returns what it was.
func.func @add(%block: !block, %change: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %count = memref.view %block[%c0][] : !block to memref<i64>
  %old = memref.load %count[] : memref<i64>
  %new = arith.addi %old, %change : i64
  memref.store %new, %count[] : memref<i64>
  return %old : i64
}

// The same, where several threads may hold the block.
func.func @add.atomic(%block: !block, %change: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %count = memref.view %block[%c0][] : !block to memref<i64>
  %old = memref.atomic_rmw addi %change, %count[] : (i64, memref<i64>) -> i64
  return %old : i64
}

// Returns the null block, which is the empty sequence and an unset slot.
func.func @none() -> !block {
  %zeros = memref.get_global @zeros : memref<0xi8>
  %none = memref.cast %zeros : memref<0xi8> to !block
  return %none : !block
}

// Returns whether the block is not the null one.
func.func @exists(%block: !block) -> i1 {
  %c0 = arith.constant 0 : index
  %kindWord = call @kindWord() : !constant
  %kind = call @get(%block, %kindWord) : !get
  %exists = arith.cmpi ne, %kind, %c0 : index
  return %exists : i1
}

// Fills in the header of a new block, which gets one reference.
func.func @start(%block: !block, %length: index, %kind: index) {
  %c1 = arith.constant 1 : index
  %countWord = call @countWord() : !constant
  %lengthWord = call @lengthWord() : !constant
  %kindWord = call @kindWord() : !constant
  call @set(%block, %countWord, %c1) : !set
  call @set(%block, %lengthWord, %length) : !set
  call @set(%block, %kindWord, %kind) : !set
  return
}

// Returns whether the block may be written: it has one reference, and owns its
// data.
func.func @is_unique(%block: !block) -> i1 {
  %c1 = arith.constant 1 : index
  %countWord = call @countWord() : !constant
  %kindWord = call @kindWord() : !constant
  %ownedKind = call @ownedKind() : !constant
  %count = call @get(%block, %countWord) : !get
  %kind = call @get(%block, %kindWord) : !get
  %isOnce = arith.cmpi eq, %count, %c1 : index
  %isOwned = arith.cmpi eq, %kind, %ownedKind : index
  %both = arith.andi %isOnce, %isOwned : i1
  return %both : i1
}

// Adds a reference.
func.func @retain(%block: !block) {
  %exists = call @exists(%block) : !test
  scf.if %exists {
    %one = arith.constant 1 : i64
    %old = func.call @add(%block, %one) : (!block, i64) -> i64
  }
  return
}

// Drops a reference, and returns whether it was the last.
func.func @drop(%block: !block) -> i1 {
  %exists = call @exists(%block) : !test
  %wasLast = scf.if %exists -> i1 {
    %one = arith.constant 1 : i64
    %minusOne = arith.constant -1 : i64
    %old = func.call @add(%block, %minusOne) : (!block, i64) -> i64
    %wasOne = arith.cmpi eq, %old, %one : i64
    scf.yield %wasOne : i1
  } else {
    scf.yield %exists : i1
  }
  return %wasLast : i1
}
