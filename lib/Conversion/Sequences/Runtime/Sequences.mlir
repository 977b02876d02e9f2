// The routines of sequences. BlockLayout.h has the layout of tables, elements
// and pools, and RoutineLibrary.h says how a routine is copied into a program.
//
// A routine borrows a block unless the argument is `berth.consumed`, and
// returns one with a reference of its own. The caller has checked each
// position. %class is the word of the pool at which a size class starts. In the
// routines' names, which planned programs keep, a "box" is an element.

!scalar = i999
!block = memref<?xi8>
!entries = memref<?x!block>
!flat = memref<?x!scalar>
!constant = () -> index
!get = (!block, index) -> index
!set = (!block, index, index) -> ()
!test = (!block) -> i1
!free = (!block, !block) -> ()
!new = (!block, index, index) -> !block

// Constants of the layout.
func.func private @countWord() -> index
func.func private @classWord() -> index
func.func private @offsetWord() -> index
func.func private @lengthWord() -> index
func.func private @kindWord() -> index
func.func private @firstSizeWord() -> index
func.func private @ownedKind() -> index
func.func private @adoptedKind() -> index
func.func private @wordBytes() -> index
func.func private @headerBytes() -> index
func.func private @descriptorBytes() -> index
func.func private @nextField() -> index
func.func private @endField() -> index
func.func private @bytesField() -> index
func.func private @stride() -> index
func.func private @alignment() -> index

// Defined in Blocks.mlir.
func.func private @get(!block, index) -> index
func.func private @set(!block, index, index)
func.func private @drop(!block) -> i1
func.func private @exists(!block) -> i1
func.func private @start(!block, index, index)
func.func private @is_unique(!block) -> i1
func.func private @none() -> !block
func.func private @retain(!block)

//===--- Allocation -------------------------------------------------------===//

// Returns a block for a table, which needs only the alignment of a word.
func.func @obtain_table(%pool: !block {routine.pool}, %bytes: index) -> !block {
  %block = memref.alloc(%bytes) {alignment = 8} : !block
  return %block : !block
}

// Tables are the first size class.
func.func @obtain_table.pool(%pool: !block {routine.pool}, %bytes: index)
    -> !block {
  %c0 = arith.constant 0 : index
  %block = call @obtain(%pool, %c0, %bytes) : !new
  return %block : !block
}

// Returns a block for an element.
func.func @obtain(%pool: !block {routine.pool}, %class: index, %bytes: index)
    -> !block {
  %block = memref.alloc(%bytes) : !block
  return %block : !block
}

// Takes the first free block of the class, or else the next unused one.
func.func @obtain.pool(%pool: !block {routine.pool}, %class: index,
    %bytes: index) -> !block {
  %c0 = arith.constant 0 : index
  %countWord = call @countWord() : !constant
  %classWord = call @classWord() : !constant
  %offsetWord = call @offsetWord() : !constant
  %nextField = call @nextField() : !constant
  %endField = call @endField() : !constant
  %bytesField = call @bytesField() : !constant
  %nextWord = arith.addi %class, %nextField : index
  %endWord = arith.addi %class, %endField : index
  %bytesWord = arith.addi %class, %bytesField : index
  %free = call @get(%pool, %class) : !get
  %next = call @get(%pool, %nextWord) : !get
  %end = call @get(%pool, %endWord) : !get
  %blockBytes = call @get(%pool, %bytesWord) : !get
  %reuses = arith.cmpi ne, %free, %c0 : index
  %offset = arith.select %reuses, %free, %next : index
  %isWithin = arith.cmpi ult, %offset, %end : index
  %isLarge = arith.cmpi ule, %bytes, %blockBytes : index
  %fits = arith.andi %isWithin, %isLarge : i1
  cf.assert %fits, "berth: a sequence has outgrown its bounds"
  %block = memref.view %pool[%offset][%blockBytes] : !block to !block
  scf.if %reuses {
    %following = func.call @get(%block, %countWord) : !get
    func.call @set(%pool, %class, %following) : !set
  } else {
    %following = arith.addi %next, %blockBytes : index
    func.call @set(%pool, %nextWord, %following) : !set
  }
  call @set(%block, %classWord, %class) : !set
  call @set(%block, %offsetWord, %offset) : !set
  return %block : !block
}

// Frees a block that has no references left, and the data that it has adopted.
func.func @dispose(%pool: !block {routine.pool}, %block: !block) {
  %kindWord = call @kindWord() : !constant
  %adoptedKind = call @adoptedKind() : !constant
  %headerBytes = call @headerBytes() : !constant
  %kind = call @get(%block, %kindWord) : !get
  %isAdopted = arith.cmpi eq, %kind, %adoptedKind : index
  scf.if %isAdopted {
    %pointer = memref.view %block[%headerBytes][] : !block to memref<!block>
    %data = memref.load %pointer[] : memref<!block>
    memref.dealloc %data : !block
  }
  memref.dealloc %block : !block
  return
}

// Puts the block at the front of its class's free list.
func.func @dispose.pool(%pool: !block {routine.pool}, %block: !block) {
  %countWord = call @countWord() : !constant
  %classWord = call @classWord() : !constant
  %offsetWord = call @offsetWord() : !constant
  %class = call @get(%block, %classWord) : !get
  %offset = call @get(%block, %offsetWord) : !get
  %free = call @get(%pool, %class) : !get
  call @set(%block, %countWord, %free) : !set
  call @set(%pool, %class, %offset) : !set
  return
}

// Gives a size class the bytes of the pool from %first up to %end.
func.func @open_class(%pool: !block {routine.pool}, %class: index,
    %first: index, %end: index, %blockBytes: index) {
  %c0 = arith.constant 0 : index
  %nextField = call @nextField() : !constant
  %endField = call @endField() : !constant
  %bytesField = call @bytesField() : !constant
  %nextWord = arith.addi %class, %nextField : index
  %endWord = arith.addi %class, %endField : index
  %bytesWord = arith.addi %class, %bytesField : index
  call @set(%pool, %class, %c0) : !set
  call @set(%pool, %nextWord, %first) : !set
  call @set(%pool, %endWord, %end) : !set
  call @set(%pool, %bytesWord, %blockBytes) : !set
  return
}

//===--- Elements ---------------------------------------------------------===//

// Drops a reference to an element.
func.func @release_box(%pool: !block {routine.pool},
    %element: !block {berth.consumed}) {
  %wasLast = call @drop(%element) : !test
  scf.if %wasLast {
    func.call @dispose(%pool, %element) : !free
  }
  return
}

// Returns the scalars of an element.
func.func @data(%element: !block) -> !flat {
  %headerBytes = call @headerBytes() : !constant
  %pointer = memref.view %element[%headerBytes][] : !block to memref<!flat>
  %data = memref.load %pointer[] : memref<!flat>
  return %data : !flat
}

// Returns dimension %i of an element, or 0 for the null block.
func.func @size(%element: !block, %i: index) -> index {
  %c0 = arith.constant 0 : index
  %firstSizeWord = call @firstSizeWord() : !constant
  %exists = call @exists(%element) : !test
  %wanted = arith.addi %firstSizeWord, %i : index
  %word = arith.select %exists, %wanted, %c0 : index
  %size = call @get(%element, %word) : !get
  return %size : index
}

// Returns a new element that holds its own data. The caller sets its sizes.
func.func @box(%pool: !block {routine.pool}, %class: index, %rank: index,
    %scalars: index) -> !block {
  %c0 = arith.constant 0 : index
  %firstSizeWord = call @firstSizeWord() : !constant
  %ownedKind = call @ownedKind() : !constant
  %wordBytes = call @wordBytes() : !constant
  %headerBytes = call @headerBytes() : !constant
  %stride = call @stride() : !constant
  %alignment = call @alignment() : !constant
  %words = arith.addi %firstSizeWord, %rank : index
  %used = arith.muli %words, %wordBytes : index
  %negated = arith.subi %c0, %used : index
  %padding = arith.remui %negated, %alignment : index
  %offset = arith.addi %used, %padding : index
  %payload = arith.muli %scalars, %stride : index
  %bytes = arith.addi %offset, %payload : index
  %element = call @obtain(%pool, %class, %bytes) : !new
  call @start(%element, %rank, %ownedKind) : !set
  %data = memref.view %element[%offset][%scalars] : !block to !flat
  %pointer = memref.view %element[%headerBytes][] : !block to memref<!flat>
  memref.store %data, %pointer[] : memref<!flat>
  return %element : !block
}

// Returns a new element whose data is %data. The caller sets its sizes.
func.func @point_to(%pool: !block {routine.pool}, %class: index, %rank: index,
    %data: !flat, %kind: index) -> !block {
  %firstSizeWord = call @firstSizeWord() : !constant
  %wordBytes = call @wordBytes() : !constant
  %headerBytes = call @headerBytes() : !constant
  %words = arith.addi %firstSizeWord, %rank : index
  %bytes = arith.muli %words, %wordBytes : index
  %element = call @obtain(%pool, %class, %bytes) : !new
  call @start(%element, %rank, %kind) : !set
  %pointer = memref.view %element[%headerBytes][] : !block to memref<!flat>
  memref.store %data, %pointer[] : memref<!flat>
  return %element : !block
}

// Returns an element that may be written: this one if it is unique, or else a
// copy.
func.func @unshare(%pool: !block {routine.pool}, %class: index,
    %element: !block {berth.consumed}) -> !block {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lengthWord = call @lengthWord() : !constant
  %firstSizeWord = call @firstSizeWord() : !constant
  %isUnique = call @is_unique(%element) : !test
  %own = scf.if %isUnique -> !block {
    scf.yield %element : !block
  } else {
    %rank = func.call @get(%element, %lengthWord) : !get
    %from = func.call @data(%element) : (!block) -> !flat
    %scalars = memref.dim %from, %c0 : !flat
    %new = func.call @box(%pool, %class, %rank, %scalars)
        : (!block, index, index, index) -> !block
    %end = arith.addi %firstSizeWord, %rank : index
    scf.for %word = %firstSizeWord to %end step %c1 {
      %size = func.call @get(%element, %word) : !get
      func.call @set(%new, %word, %size) : !set
    }
    %to = func.call @data(%new) : (!block) -> !flat
    memref.copy %from, %to : !flat to !flat
    func.call @release_box(%pool, %element) : !free
    scf.yield %new : !block
  }
  return %own : !block
}

// Returns whether an element's block can be handed over as an allocation.
func.func @can_give(%pool: !block {routine.pool}, %element: !block) -> i1 {
  %isUnique = call @is_unique(%element) : !test
  return %isUnique : i1
}

// A pool cannot give its blocks away.
func.func @can_give.pool(%pool: !block {routine.pool}, %element: !block) -> i1 {
  %false = arith.constant false
  return %false : i1
}

// Returns the data as an allocation for the caller to free. Where that is a
// view of the block, freeing it frees the block. An unset slot gives null
// pointers.
func.func @take(%pool: !block {routine.pool}, %element: !block {berth.consumed})
    -> !flat attributes {berth.counted = "hands_over"} {
  %c0 = arith.constant 0 : index
  %data = call @data(%element) : (!block) -> !flat
  %exists = call @exists(%element) : !test
  %canGive = call @can_give(%pool, %element) : (!block, !block) -> i1
  %copies = arith.xori %exists, %canGive : i1
  %taken = scf.if %copies -> !flat {
    %scalars = memref.dim %data, %c0 : !flat
    %copy = memref.alloc(%scalars) : !flat
    memref.copy %data, %copy : !flat to !flat
    func.call @release_box(%pool, %element) : !free
    scf.yield %copy : !flat
  } else {
    scf.yield %data : !flat
  }
  return %taken : !flat
}

//===--- Tables -----------------------------------------------------------===//

// Returns all entries that the table has room for.
func.func @entries(%table: !block) -> !entries {
  %c0 = arith.constant 0 : index
  %headerBytes = call @headerBytes() : !constant
  %descriptorBytes = call @descriptorBytes() : !constant
  %bytes = memref.dim %table, %c0 : !block
  %entryBytes = arith.subi %bytes, %headerBytes : index
  %capacity = arith.divui %entryBytes, %descriptorBytes : index
  %entries = memref.view %table[%headerBytes][%capacity] : !block to !entries
  return %entries : !entries
}

// Returns a new table, whose entries the caller sets.
func.func @table(%pool: !block {routine.pool}, %length: index, %capacity: index)
    -> !block {
  %ownedKind = call @ownedKind() : !constant
  %headerBytes = call @headerBytes() : !constant
  %descriptorBytes = call @descriptorBytes() : !constant
  %entryBytes = arith.muli %capacity, %descriptorBytes : index
  %bytes = arith.addi %headerBytes, %entryBytes : index
  %table = call @obtain_table(%pool, %bytes) : (!block, index) -> !block
  call @start(%table, %length, %ownedKind) : !set
  return %table : !block
}

// Returns a new table of unset slots.
func.func @slots(%pool: !block {routine.pool}, %length: index) -> !block {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = call @table(%pool, %length, %length) : !new
  %entries = call @entries(%table) : (!block) -> !entries
  %none = call @none() : () -> !block
  scf.for %i = %c0 to %length step %c1 {
    memref.store %none, %entries[%i] : !entries
  }
  return %table : !block
}

// Drops a reference to a table, and with the last, those to its elements.
func.func @release(%pool: !block {routine.pool},
    %table: !block {berth.consumed}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lengthWord = call @lengthWord() : !constant
  %wasLast = call @drop(%table) : !test
  scf.if %wasLast {
    %length = func.call @get(%table, %lengthWord) : !get
    %entries = func.call @entries(%table) : (!block) -> !entries
    scf.for %i = %c0 to %length step %c1 {
      %element = memref.load %entries[%i] : !entries
      func.call @release_box(%pool, %element) : !free
    }
    func.call @dispose(%pool, %table) : !free
  }
  return
}

// Returns the element at a position.
func.func @at(%table: !block, %position: index) -> !block {
  %entries = call @entries(%table) : (!block) -> !entries
  %element = memref.load %entries[%position] : !entries
  call @retain(%element) : (!block) -> ()
  return %element : !block
}

// Replaces the element at a position, in place.
func.func @store(%pool: !block {routine.pool}, %table: !block, %position: index,
    %element: !block {berth.consumed}) {
  %entries = call @entries(%table) : (!block) -> !entries
  %old = memref.load %entries[%position] : !entries
  memref.store %element, %entries[%position] : !entries
  call @release_box(%pool, %old) : !free
  return
}

// Returns a table that may be changed, with room for %wanted entries. A full
// table doubles, so appending takes amortized constant time.
func.func @own(%pool: !block {routine.pool}, %table: !block {berth.consumed},
    %wanted: index) -> !block {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lengthWord = call @lengthWord() : !constant
  %isUnique = call @is_unique(%table) : !test
  %entries = call @entries(%table) : (!block) -> !entries
  %capacity = memref.dim %entries, %c0 : !entries
  %hasRoom = arith.cmpi ule, %wanted, %capacity : index
  %stays = arith.andi %isUnique, %hasRoom : i1
  %own = scf.if %stays -> !block {
    scf.yield %table : !block
  } else {
    %length = func.call @get(%table, %lengthWord) : !get
    %twice = arith.addi %wanted, %wanted : index
    %newCapacity = arith.select %isUnique, %twice, %wanted : index
    %new = func.call @table(%pool, %length, %newCapacity) : !new
    %copies = func.call @entries(%new) : (!block) -> !entries
    scf.for %i = %c0 to %length step %c1 {
      %element = memref.load %entries[%i] : !entries
      func.call @retain(%element) : (!block) -> ()
      memref.store %element, %copies[%i] : !entries
    }
    func.call @release(%pool, %table) : !free
    scf.yield %new : !block
  }
  return %own : !block
}

// Returns the table with one more element.
func.func @insert(%pool: !block {routine.pool}, %old: !block {berth.consumed},
    %position: index, %element: !block {berth.consumed}) -> !block {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %lengthWord = call @lengthWord() : !constant
  %length = call @get(%old, %lengthWord) : !get
  %longer = arith.addi %length, %c1 : index
  %table = call @own(%pool, %old, %longer) : (!block, !block, index) -> !block
  %entries = call @entries(%table) : (!block) -> !entries
  %after = arith.subi %length, %position : index
  scf.for %i = %c0 to %after step %c1 {
    %to = arith.subi %length, %i : index
    %from = arith.subi %to, %c1 : index
    %moved = memref.load %entries[%from] : !entries
    memref.store %moved, %entries[%to] : !entries
  }
  memref.store %element, %entries[%position] : !entries
  call @set(%table, %lengthWord, %longer) : !set
  return %table : !block
}

// Returns the table without the element at a position.
func.func @erase(%pool: !block {routine.pool}, %old: !block {berth.consumed},
    %position: index) -> !block {
  %c1 = arith.constant 1 : index
  %lengthWord = call @lengthWord() : !constant
  %length = call @get(%old, %lengthWord) : !get
  %shorter = arith.subi %length, %c1 : index
  %table = call @own(%pool, %old, %length) : (!block, !block, index) -> !block
  %entries = call @entries(%table) : (!block) -> !entries
  %element = memref.load %entries[%position] : !entries
  call @release_box(%pool, %element) : !free
  scf.for %to = %position to %shorter step %c1 {
    %from = arith.addi %to, %c1 : index
    %moved = memref.load %entries[%from] : !entries
    memref.store %moved, %entries[%to] : !entries
  }
  call @set(%table, %lengthWord, %shorter) : !set
  return %table : !block
}

// As @at, for reading a table once to its end: if the table is unique, the
// element moves out of it.
func.func @drain(%pool: !block {routine.pool}, %table: !block, %position: index)
    -> !block {
  %element = call @at(%table, %position) : (!block, index) -> !block
  %isUnique = call @is_unique(%table) : !test
  scf.if %isUnique {
    %none = func.call @none() : () -> !block
    func.call @store(%pool, %table, %position, %none)
        : (!block, !block, index, !block) -> ()
  }
  return %element : !block
}
