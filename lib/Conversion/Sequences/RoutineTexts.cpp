// The routines, as MLIR. Cells.h says what each word of a cell is.
//
// A routine borrows a cell unless it says `berth.consumed`, and returns one
// with a count of its own. Positions are checked before the call.

#include "Conversion/Sequences/Routines.h"

using namespace berth::sequence;
using enum RoutineText::For;

const llvm::StringLiteral berth::sequence::routineAliases = R"(
!cell = memref<?xi8>
!entries = memref<?x!cell>
!flat = memref<?x!scalar>
!get = (!cell, index) -> index
!set = (!cell, index, index) -> ()
!ask = (!cell) -> i1
!let = (!cell, !cell) -> ()
!new = (!cell, index, index) -> !cell
)";

const llvm::StringLiteral berth::sequence::routineConstants = R"(
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %countWord = arith.constant 0 : index
  %classWord = arith.constant 1 : index
  %placeWord = arith.constant 2 : index
  %lengthWord = arith.constant 3 : index
  %kindWord = arith.constant 4 : index
  %sizeWord = arith.constant 10 : index
  %ownKind = arith.constant 1 : index
  %adoptedKind = arith.constant 3 : index
  %header = arith.constant 40 : index
  %descriptor = arith.constant 40 : index
)";

static constexpr RoutineText texts[] = {
    // Words, and counts.
    {"get", All, R"((%cell: !cell, %i: index) -> index {
  %n = arith.addi %i, %c1 : index
  %words = memref.view %cell[%c0][%n] : !cell to memref<?xi64>
  %word = memref.load %words[%i] : memref<?xi64>
  %number = arith.index_cast %word : i64 to index
  return %number : index
})"},
    {"set", All, R"((%cell: !cell, %i: index, %number: index) {
  %n = arith.addi %i, %c1 : index
  %words = memref.view %cell[%c0][%n] : !cell to memref<?xi64>
  %word = arith.index_cast %number : index to i64
  memref.store %word, %words[%i] : memref<?xi64>
  return
})"},
    {"add", OneThread, R"((%cell: !cell, %change: i64) -> i64 {
  %count = memref.view %cell[%c0][] : !cell to memref<i64>
  %old = memref.load %count[] : memref<i64>
  %new = arith.addi %old, %change : i64
  memref.store %new, %count[] : memref<i64>
  return %old : i64
})"},
    {"add", Threads, R"((%cell: !cell, %change: i64) -> i64 {
  %count = memref.view %cell[%c0][] : !cell to memref<i64>
  %old = memref.atomic_rmw addi %change, %count[] : (i64, memref<i64>) -> i64
  return %old : i64
})"},
    {"none", All, R"(() -> !cell {
  %zeros = memref.get_global @zeros : memref<80xi8>
  %none = memref.cast %zeros : memref<80xi8> to !cell
  return %none : !cell
})"},
    {"exists", All, R"((%cell: !cell) -> i1 {
  %kind = call @get(%cell, %kindWord) : !get
  %exists = arith.cmpi ne, %kind, %c0 : index
  return %exists : i1
})"},
    {"is_unique", All, R"((%cell: !cell) -> i1 {
  %count = call @get(%cell, %countWord) : !get
  %kind = call @get(%cell, %kindWord) : !get
  %isSole = arith.cmpi eq, %count, %c1 : index
  %isOwn = arith.cmpi eq, %kind, %ownKind : index
  %both = arith.andi %isSole, %isOwn : i1
  return %both : i1
})"},
    {"retain", All, R"((%cell: !cell) {
  %exists = call @exists(%cell) : !ask
  scf.if %exists {
    %one = arith.constant 1 : i64
    %old = func.call @add(%cell, %one) : (!cell, i64) -> i64
  }
  return
})"},
    // Says whether that was the last count.
    {"drop", All, R"((%cell: !cell) -> i1 {
  %exists = call @exists(%cell) : !ask
  %wasLast = scf.if %exists -> i1 {
    %one = arith.constant 1 : i64
    %minusOne = arith.constant -1 : i64
    %old = func.call @add(%cell, %minusOne) : (!cell, i64) -> i64
    %wasOne = arith.cmpi eq, %old, %one : i64
    scf.yield %wasOne : i1
  } else {
    scf.yield %exists : i1
  }
  return %wasLast : i1
})"},

    // Where cells come from. Only a box needs the alignment of its data.
    {"obtain_table", Heap, R"((%pool: !cell, %bytes: index) -> !cell {
  %cell = memref.alloc(%bytes) {alignment = 8} : !cell
  return %cell : !cell
})"},
    {"obtain_table", RoutineText::For::Pool,
     R"((%pool: !cell, %bytes: index) -> !cell {
  %cell = call @obtain(%pool, %c0, %bytes) : !new
  return %cell : !cell
})"},
    {"obtain", Heap, R"((%pool: !cell, %class: index, %bytes: index) -> !cell {
  %cell = memref.alloc(%bytes) {alignment = $alignment} : !cell
  return %cell : !cell
})"},
    {"obtain", RoutineText::For::Pool,
     R"((%pool: !cell, %class: index, %bytes: index) -> !cell {
  %nextWord = arith.addi %class, %c1 : index
  %endWord = arith.addi %class, %c2 : index
  %roomWord = arith.addi %class, %c3 : index
  %free = call @get(%pool, %class) : !get
  %next = call @get(%pool, %nextWord) : !get
  %end = call @get(%pool, %endWord) : !get
  %room = call @get(%pool, %roomWord) : !get
  %reuses = arith.cmpi ne, %free, %c0 : index
  %place = arith.select %reuses, %free, %next : index
  %isWithin = arith.cmpi ult, %place, %end : index
  %isLarge = arith.cmpi ule, %bytes, %room : index
  %fits = arith.andi %isWithin, %isLarge : i1
  cf.assert %fits, "berth: a sequence has outgrown its bounds"
  %cell = memref.view %pool[%place][%room] : !cell to !cell
  scf.if %reuses {
    %later = func.call @get(%cell, %countWord) : !get
    func.call @set(%pool, %class, %later) : !set
  } else {
    %later = arith.addi %next, %room : index
    func.call @set(%pool, %nextWord, %later) : !set
  }
  call @set(%cell, %classWord, %class) : !set
  call @set(%cell, %placeWord, %place) : !set
  return %cell : !cell
})"},
    {"dispose", Heap, R"((%pool: !cell, %cell: !cell) {
  %kind = call @get(%cell, %kindWord) : !get
  %isAdopted = arith.cmpi eq, %kind, %adoptedKind : index
  scf.if %isAdopted {
    %holder = memref.view %cell[%header][] : !cell to memref<!cell>
    %data = memref.load %holder[] : memref<!cell>
    memref.dealloc %data : !cell
  }
  memref.dealloc %cell : !cell
  return
})"},
    {"dispose", RoutineText::For::Pool, R"((%pool: !cell, %cell: !cell) {
  %class = call @get(%cell, %classWord) : !get
  %place = call @get(%cell, %placeWord) : !get
  %free = call @get(%pool, %class) : !get
  call @set(%cell, %countWord, %free) : !set
  call @set(%pool, %class, %place) : !set
  return
})"},
    {"open_class", RoutineText::For::Pool,
     R"((%pool: !cell, %class: index, %first: index, %end: index, %room: index) {
  %nextWord = arith.addi %class, %c1 : index
  %endWord = arith.addi %class, %c2 : index
  %roomWord = arith.addi %class, %c3 : index
  call @set(%pool, %class, %c0) : !set
  call @set(%pool, %nextWord, %first) : !set
  call @set(%pool, %endWord, %end) : !set
  call @set(%pool, %roomWord, %room) : !set
  return
})"},
    {"start", All, R"((%cell: !cell, %length: index, %kind: index) {
  call @set(%cell, %countWord, %c1) : !set
  call @set(%cell, %lengthWord, %length) : !set
  call @set(%cell, %kindWord, %kind) : !set
  return
})"},

    // Boxes. The caller sets the sizes of a new one.
    {"release_box", All, R"((%pool: !cell, %box: !cell {berth.consumed}) {
  %wasLast = call @drop(%box) : !ask
  scf.if %wasLast {
    func.call @dispose(%pool, %box) : !let
  }
  return
})"},
    {"data", All, R"((%box: !cell) -> !flat {
  %holder = memref.view %box[%header][] : !cell to memref<!flat>
  %data = memref.load %holder[] : memref<!flat>
  return %data : !flat
})"},
    {"size", All, R"((%box: !cell, %i: index) -> index {
  %exists = call @exists(%box) : !ask
  %wanted = arith.addi %sizeWord, %i : index
  %word = arith.select %exists, %wanted, %c0 : index
  %size = call @get(%box, %word) : !get
  return %size : index
})"},
    {"box", All,
     R"((%pool: !cell, %class: index, %rank: index, %scalars: index) -> !cell {
  %stride = arith.constant $stride : index
  %alignment = arith.constant $alignment : index
  %words = arith.addi %sizeWord, %rank : index
  %used = arith.muli %words, %c8 : index
  %lack = arith.subi %c0, %used : index
  %gap = arith.remui %lack, %alignment : index
  %offset = arith.addi %used, %gap : index
  %payload = arith.muli %scalars, %stride : index
  %bytes = arith.addi %offset, %payload : index
  %box = call @obtain(%pool, %class, %bytes) : !new
  call @start(%box, %rank, %ownKind) : !set
  %data = memref.view %box[%offset][%scalars] : !cell to !flat
  %holder = memref.view %box[%header][] : !cell to memref<!flat>
  memref.store %data, %holder[] : memref<!flat>
  return %box : !cell
})"},
    {"point_to", All,
     R"((%pool: !cell, %class: index, %rank: index, %data: !flat, %kind: index) -> !cell {
  %words = arith.addi %sizeWord, %rank : index
  %bytes = arith.muli %words, %c8 : index
  %box = call @obtain(%pool, %class, %bytes) : !new
  call @start(%box, %rank, %kind) : !set
  %holder = memref.view %box[%header][] : !cell to memref<!flat>
  memref.store %data, %holder[] : memref<!flat>
  return %box : !cell
})"},
    // A box that may be written: this one if nothing else has it.
    {"unshare", All,
     R"((%pool: !cell, %class: index, %box: !cell {berth.consumed}) -> !cell {
  %isUnique = call @is_unique(%box) : !ask
  %own = scf.if %isUnique -> !cell {
    scf.yield %box : !cell
  } else {
    %rank = func.call @get(%box, %lengthWord) : !get
    %from = func.call @data(%box) : (!cell) -> !flat
    %scalars = memref.dim %from, %c0 : !flat
    %new = func.call @box(%pool, %class, %rank, %scalars)
        : (!cell, index, index, index) -> !cell
    %end = arith.addi %sizeWord, %rank : index
    scf.for %word = %sizeWord to %end step %c1 {
      %size = func.call @get(%box, %word) : !get
      func.call @set(%new, %word, %size) : !set
    }
    %to = func.call @data(%new) : (!cell) -> !flat
    memref.copy %from, %to : !flat to !flat
    func.call @release_box(%pool, %box) : !let
    scf.yield %new : !cell
  }
  return %own : !cell
})"},
    // The data as an allocation for the caller to free. That of a box on the
    // heap is a view of the box, so freeing it frees the box. An unset slot
    // gives null pointers.
    {"can_give", Heap, R"((%pool: !cell, %box: !cell) -> i1 {
  %isUnique = call @is_unique(%box) : !ask
  return %isUnique : i1
})"},
    {"can_give", RoutineText::For::Pool, R"((%pool: !cell, %box: !cell) -> i1 {
  %false = arith.constant false
  return %false : i1
})"},
    {"take", All, R"((%pool: !cell, %box: !cell {berth.consumed}) -> !flat {
  %data = call @data(%box) : (!cell) -> !flat
  %exists = call @exists(%box) : !ask
  %canGive = call @can_give(%pool, %box) : (!cell, !cell) -> i1
  %copies = arith.xori %exists, %canGive : i1
  %taken = scf.if %copies -> !flat {
    %scalars = memref.dim %data, %c0 : !flat
    %copy = memref.alloc(%scalars) {alignment = $alignment} : !flat
    memref.copy %data, %copy : !flat to !flat
    func.call @release_box(%pool, %box) : !let
    scf.yield %copy : !flat
  } else {
    scf.yield %data : !flat
  }
  return %taken : !flat
})"},

    // Tables.
    {"entries", All, R"((%table: !cell) -> !entries {
  %bytes = memref.dim %table, %c0 : !cell
  %room = arith.subi %bytes, %header : index
  %capacity = arith.divui %room, %descriptor : index
  %entries = memref.view %table[%header][%capacity] : !cell to !entries
  return %entries : !entries
})"},
    {"table", All,
     R"((%pool: !cell, %length: index, %capacity: index) -> !cell {
  %room = arith.muli %capacity, %descriptor : index
  %bytes = arith.addi %header, %room : index
  %table = call @obtain_table(%pool, %bytes) : (!cell, index) -> !cell
  call @start(%table, %length, %ownKind) : !set
  return %table : !cell
})"},
    {"slots", All, R"((%pool: !cell, %length: index) -> !cell {
  %table = call @table(%pool, %length, %length) : !new
  %entries = call @entries(%table) : (!cell) -> !entries
  %none = call @none() : () -> !cell
  scf.for %i = %c0 to %length step %c1 {
    memref.store %none, %entries[%i] : !entries
  }
  return %table : !cell
})"},
    {"release", All, R"((%pool: !cell, %table: !cell {berth.consumed}) {
  %wasLast = call @drop(%table) : !ask
  scf.if %wasLast {
    %length = func.call @get(%table, %lengthWord) : !get
    %entries = func.call @entries(%table) : (!cell) -> !entries
    scf.for %i = %c0 to %length step %c1 {
      %box = memref.load %entries[%i] : !entries
      func.call @release_box(%pool, %box) : !let
    }
    func.call @dispose(%pool, %table) : !let
  }
  return
})"},
    {"at", All, R"((%table: !cell, %position: index) -> !cell {
  %entries = call @entries(%table) : (!cell) -> !entries
  %box = memref.load %entries[%position] : !entries
  call @retain(%box) : (!cell) -> ()
  return %box : !cell
})"},
    {"store", All,
     R"((%pool: !cell, %table: !cell, %position: index, %box: !cell {berth.consumed}) {
  %entries = call @entries(%table) : (!cell) -> !entries
  %old = memref.load %entries[%position] : !entries
  memref.store %box, %entries[%position] : !entries
  call @release_box(%pool, %old) : !let
  return
})"},
    // A table that may be changed, with room for `%wanted` entries. One that is
    // full doubles, so appending takes amortized constant time.
    {"own", All,
     R"((%pool: !cell, %table: !cell {berth.consumed}, %wanted: index) -> !cell {
  %isUnique = call @is_unique(%table) : !ask
  %entries = call @entries(%table) : (!cell) -> !entries
  %capacity = memref.dim %entries, %c0 : !entries
  %hasRoom = arith.cmpi ule, %wanted, %capacity : index
  %stays = arith.andi %isUnique, %hasRoom : i1
  %own = scf.if %stays -> !cell {
    scf.yield %table : !cell
  } else {
    %length = func.call @get(%table, %lengthWord) : !get
    %twice = arith.addi %wanted, %wanted : index
    %room = arith.select %isUnique, %twice, %wanted : index
    %new = func.call @table(%pool, %length, %room) : !new
    %copies = func.call @entries(%new) : (!cell) -> !entries
    scf.for %i = %c0 to %length step %c1 {
      %box = memref.load %entries[%i] : !entries
      func.call @retain(%box) : (!cell) -> ()
      memref.store %box, %copies[%i] : !entries
    }
    func.call @release(%pool, %table) : !let
    scf.yield %new : !cell
  }
  return %own : !cell
})"},
    {"insert", All,
     R"((%pool: !cell, %old: !cell {berth.consumed}, %position: index, %box: !cell {berth.consumed}) -> !cell {
  %length = call @get(%old, %lengthWord) : !get
  %longer = arith.addi %length, %c1 : index
  %table = call @own(%pool, %old, %longer) : (!cell, !cell, index) -> !cell
  %entries = call @entries(%table) : (!cell) -> !entries
  %after = arith.subi %length, %position : index
  scf.for %i = %c0 to %after step %c1 {
    %to = arith.subi %length, %i : index
    %from = arith.subi %to, %c1 : index
    %moved = memref.load %entries[%from] : !entries
    memref.store %moved, %entries[%to] : !entries
  }
  memref.store %box, %entries[%position] : !entries
  call @set(%table, %lengthWord, %longer) : !set
  return %table : !cell
})"},
    {"erase", All,
     R"((%pool: !cell, %old: !cell {berth.consumed}, %position: index) -> !cell {
  %length = call @get(%old, %lengthWord) : !get
  %shorter = arith.subi %length, %c1 : index
  %table = call @own(%pool, %old, %length) : (!cell, !cell, index) -> !cell
  %entries = call @entries(%table) : (!cell) -> !entries
  %box = memref.load %entries[%position] : !entries
  call @release_box(%pool, %box) : !let
  scf.for %to = %position to %shorter step %c1 {
    %from = arith.addi %to, %c1 : index
    %moved = memref.load %entries[%from] : !entries
    memref.store %moved, %entries[%to] : !entries
  }
  call @set(%table, %lengthWord, %shorter) : !set
  return %table : !cell
})"},
    // For reading a table to its end: `at`, but out of a table that nothing
    // else
    // has, the box moves.
    {"drain", All,
     R"((%pool: !cell, %table: !cell, %position: index) -> !cell {
  %box = call @at(%table, %position) : (!cell, index) -> !cell
  %isUnique = call @is_unique(%table) : !ask
  scf.if %isUnique {
    %none = func.call @none() : () -> !cell
    func.call @store(%pool, %table, %position, %none)
        : (!cell, !cell, index, !cell) -> ()
  }
  return %box : !cell
})"},
};

llvm::ArrayRef<RoutineText> berth::sequence::routineTexts() { return texts; }
