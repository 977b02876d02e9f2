// The routines of a tape that grows, as MLIR. It is a cell, as in
// Sequence/Cells.h, of 128 bytes:
//
// - word 0: its count
// - word 1: the values in its top chunk
// - word 2: the room in that chunk
// - byte 40: that chunk
// - byte 80: a spare one, so that going to and fro allocates nothing
//
// A chunk has its room in word 2, the chunk below at byte 40, and its values
// from byte 128 on. Each has twice the room of the last, up to 256 KiB.
//
// A *keeper* is a tape of cells, which releases them all at its end. A buffer
// that it keeps is an empty tape with the buffer's bytes after it.

#include "Conversion/Tapes/Chunks.h"

using namespace berth::sequence;
using enum RoutineText::For;

static constexpr RoutineText texts[] = {
    {"link", All, R"((%cell: !cell, %which: index) -> !cell {
  %links = memref.view %cell[%header][%c2] : !cell to !entries
  %chunk = memref.load %links[%which] : !entries
  return %chunk : !cell
})"},
    {"set_link", All, R"((%cell: !cell, %which: index, %chunk: !cell) {
  %links = memref.view %cell[%header][%c2] : !cell to !entries
  memref.store %chunk, %links[%which] : !entries
  return
})"},
    {"open", All, R"((%tape: !cell) {
  %none = call @none() : () -> !cell
  call @start(%tape, %c0, %ownKind) : !set
  call @set(%tape, %c1, %c0) : !set
  call @set(%tape, %c2, %c0) : !set
  call @set_link(%tape, %c0, %none) : (!cell, index, !cell) -> ()
  call @set_link(%tape, %c1, %none) : (!cell, index, !cell) -> ()
  return
})"},
    {"create", All, R"(() -> !cell {
  %bytes = arith.constant 128 : index
  %tape = memref.alloc(%bytes) {alignment = 8} : !cell
  call @open(%tape) : (!cell) -> ()
  return %tape : !cell
})"},
    {"free_chunk", All, R"((%chunk: !cell) {
  %exists = call @exists(%chunk) : !ask
  scf.if %exists {
    memref.dealloc %chunk : !cell
  }
  return
})"},
    {"release", All, R"((%tape: !cell {berth.consumed}) {
  %wasLast = call @drop(%tape) : !ask
  scf.if %wasLast {
    %top = func.call @link(%tape, %c0) : (!cell, index) -> !cell
    %bottom = scf.while (%chunk = %top) : (!cell) -> !cell {
      %exists = func.call @exists(%chunk) : !ask
      scf.condition(%exists) %chunk : !cell
    } do {
    ^next(%chunk: !cell):
      %below = func.call @link(%chunk, %c0) : (!cell, index) -> !cell
      memref.dealloc %chunk : !cell
      scf.yield %below : !cell
    }
    %spare = func.call @link(%tape, %c1) : (!cell, index) -> !cell
    func.call @free_chunk(%spare) : (!cell) -> ()
    memref.dealloc %tape : !cell
  }
  return
})"},
    {"values", All, R"((%tape: !cell, %count: index) -> !flat {
  %least = arith.constant 128 : index
  %alignment = arith.constant $alignment : index
  %offset = arith.maxui %least, %alignment : index
  %chunk = call @link(%tape, %c0) : (!cell, index) -> !cell
  %values = memref.view %chunk[%offset][%count] : !cell to !flat
  return %values : !flat
})"},
    {"grow", All, R"((%tape: !cell) {
  %top = call @link(%tape, %c0) : (!cell, index) -> !cell
  %spare = call @link(%tape, %c1) : (!cell, index) -> !cell
  %hasSpare = call @exists(%spare) : !ask
  %chunk = scf.if %hasSpare -> !cell {
    scf.yield %spare : !cell
  } else {
    %least = arith.constant 128 : index
    %most = arith.constant 262144 : index
    %stride = arith.constant $stride : index
    %alignment = arith.constant $alignment : index
    %offset = arith.maxui %least, %alignment : index
    %last = func.call @get(%tape, %c2) : !get
    %twice = arith.addi %last, %last : index
    %wanted = arith.maxui %twice, %c8 : index
    %limit = arith.divui %most, %stride : index
    %allowed = arith.minui %wanted, %limit : index
    %room = arith.maxui %allowed, %c1 : index
    %payload = arith.muli %room, %stride : index
    %bytes = arith.addi %offset, %payload : index
    %new = memref.alloc(%bytes) {alignment = $alignment} : !cell
    func.call @set(%new, %kindWord, %ownKind) : !set
    func.call @set(%new, %c2, %room) : !set
    scf.yield %new : !cell
  }
  %none = call @none() : () -> !cell
  %room = call @get(%chunk, %c2) : !get
  call @set_link(%chunk, %c0, %top) : (!cell, index, !cell) -> ()
  call @set_link(%tape, %c0, %chunk) : (!cell, index, !cell) -> ()
  call @set_link(%tape, %c1, %none) : (!cell, index, !cell) -> ()
  call @set(%tape, %c2, %room) : !set
  return
})"},
    {"push", All, R"((%tape: !cell, %value: !scalar) {
  %used = call @get(%tape, %c1) : !get
  %room = call @get(%tape, %c2) : !get
  %isFull = arith.cmpi eq, %used, %room : index
  %place = scf.if %isFull -> index {
    func.call @grow(%tape) : (!cell) -> ()
    scf.yield %c0 : index
  } else {
    scf.yield %used : index
  }
  %count = arith.addi %place, %c1 : index
  %values = call @values(%tape, %count) : (!cell, index) -> !flat
  memref.store %value, %values[%place] : !flat
  call @set(%tape, %c1, %count) : !set
  return
})"},
    // Goes down to the chunk below, if there is one, and gives its values.
    {"shrink", All, R"((%tape: !cell) -> index {
  %top = call @link(%tape, %c0) : (!cell, index) -> !cell
  %hasTop = call @exists(%top) : !ask
  %used = scf.if %hasTop -> index {
    %below = func.call @link(%top, %c0) : (!cell, index) -> !cell
    %spare = func.call @link(%tape, %c1) : (!cell, index) -> !cell
    %room = func.call @get(%below, %c2) : !get
    func.call @free_chunk(%spare) : (!cell) -> ()
    func.call @set_link(%tape, %c0, %below) : (!cell, index, !cell) -> ()
    func.call @set_link(%tape, %c1, %top) : (!cell, index, !cell) -> ()
    func.call @set(%tape, %c2, %room) : !set
    scf.yield %room : index
  } else {
    scf.yield %c0 : index
  }
  return %used : index
})"},
    // The values in the top chunk, which is 0 only if the tape is empty.
    {"uncover", All, R"((%tape: !cell) -> index {
  %used = call @get(%tape, %c1) : !get
  %isDrained = arith.cmpi eq, %used, %c0 : index
  %count = scf.if %isDrained -> index {
    %below = func.call @shrink(%tape) : (!cell) -> index
    scf.yield %below : index
  } else {
    scf.yield %used : index
  }
  return %count : index
})"},
    {"pop", All, R"((%tape: !cell, %count: index) -> !scalar {
  %place = arith.subi %count, %c1 : index
  %values = call @values(%tape, %count) : (!cell, index) -> !flat
  %value = memref.load %values[%place] : !flat
  call @set(%tape, %c1, %place) : !set
  return %value : !scalar
})"},
    // For these two, the scalar is a cell.
    {"close_keeper", All, R"((%keeper: !cell) {
  %empty = scf.while : () -> index {
    %count = func.call @uncover(%keeper) : (!cell) -> index
    %hasMore = arith.cmpi ne, %count, %c0 : index
    scf.condition(%hasMore) %count : index
  } do {
  ^next(%count: index):
    %cell = func.call @pop(%keeper, %count) : (!cell, index) -> !cell
    func.call @release(%cell) : (!cell) -> ()
    scf.yield
  }
  call @release(%keeper) : (!cell) -> ()
  return
})"},
    {"kept_buffer", All, R"((%keeper: !cell, %bytes: index) -> !cell {
  %least = arith.constant 128 : index
  %alignment = arith.constant $alignment : index
  %offset = arith.maxui %least, %alignment : index
  %all = arith.addi %offset, %bytes : index
  %cell = memref.alloc(%all) {alignment = $alignment} : !cell
  call @open(%cell) : (!cell) -> ()
  call @push(%keeper, %cell) : !let
  %buffer = memref.view %cell[%offset][%bytes] : !cell to !cell
  return %buffer : !cell
})"},
    // Makes a tape the result of a public function.
    {"take_tape", All, R"((%tape: !cell {berth.consumed}) -> !cell {
  return %tape : !cell
})"},
};

llvm::ArrayRef<RoutineText> berth::tape::routineTexts() { return texts; }
