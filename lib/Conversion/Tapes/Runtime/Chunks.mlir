// The routines of a tape that grows in chunks on the heap. Chunks.cpp has its
// layout, and RoutineLibrary.h says how a routine is copied into a program.

!scalar = i999
!block = memref<?xi8>
!entries = memref<?x!block>
!flat = memref<?x!scalar>
!constant = () -> index
!get = (!block, index) -> index
!set = (!block, index, index) -> ()
!test = (!block) -> i1

// Constants of the layout.
func.func private @kindWord() -> index
func.func private @ownedKind() -> index
func.func private @headerBytes() -> index
func.func private @usedWord() -> index
func.func private @capacityWord() -> index
func.func private @topLink() -> index
func.func private @spareLink() -> index
func.func private @belowLink() -> index
func.func private @numLinks() -> index
func.func private @chunkHeaderBytes() -> index
func.func private @minChunkValues() -> index
func.func private @maxChunkBytes() -> index
func.func private @stride() -> index
func.func private @alignment() -> index

// Defined in Blocks.mlir.
func.func private @none() -> !block
func.func private @start(!block, index, index)
func.func private @set(!block, index, index)
func.func private @exists(!block) -> i1
func.func private @drop(!block) -> i1
func.func private @get(!block, index) -> index

// Returns a chunk that a tape or another chunk links to.
func.func @link(%block: !block, %which: index) -> !block {
  %headerBytes = call @headerBytes() : !constant
  %numLinks = call @numLinks() : !constant
  %links = memref.view %block[%headerBytes][%numLinks] : !block to !entries
  %chunk = memref.load %links[%which] : !entries
  return %chunk : !block
}

// Sets a link of a tape or a chunk.
func.func @set_link(%block: !block, %which: index, %chunk: !block) {
  %headerBytes = call @headerBytes() : !constant
  %numLinks = call @numLinks() : !constant
  %links = memref.view %block[%headerBytes][%numLinks] : !block to !entries
  memref.store %chunk, %links[%which] : !entries
  return
}

// Makes a new block an empty tape.
func.func @open(%tape: !block) {
  %c0 = arith.constant 0 : index
  %ownedKind = call @ownedKind() : !constant
  %usedWord = call @usedWord() : !constant
  %capacityWord = call @capacityWord() : !constant
  %topLink = call @topLink() : !constant
  %spareLink = call @spareLink() : !constant
  %none = call @none() : () -> !block
  call @start(%tape, %c0, %ownedKind) : !set
  call @set(%tape, %usedWord, %c0) : !set
  call @set(%tape, %capacityWord, %c0) : !set
  call @set_link(%tape, %topLink, %none) : (!block, index, !block) -> ()
  call @set_link(%tape, %spareLink, %none) : (!block, index, !block) -> ()
  return
}

// Returns an empty tape.
func.func @create() -> !block {
  %chunkHeaderBytes = call @chunkHeaderBytes() : !constant
  %tape = memref.alloc(%chunkHeaderBytes) {alignment = 8} : !block
  call @open(%tape) : (!block) -> ()
  return %tape : !block
}

// Frees a chunk, unless it is the null block.
func.func @free_chunk(%chunk: !block) {
  %exists = call @exists(%chunk) : !test
  scf.if %exists {
    memref.dealloc %chunk : !block
  }
  return
}

// Drops a reference to a tape, and with the last, frees its chunks.
func.func @release(%tape: !block {berth.consumed}) {
  %topLink = call @topLink() : !constant
  %spareLink = call @spareLink() : !constant
  %belowLink = call @belowLink() : !constant
  %wasLast = call @drop(%tape) : !test
  scf.if %wasLast {
    %top = func.call @link(%tape, %topLink) : (!block, index) -> !block
    %bottom = scf.while (%chunk = %top) : (!block) -> !block {
      %exists = func.call @exists(%chunk) : !test
      scf.condition(%exists) %chunk : !block
    } do {
    ^next(%chunk: !block):
      %below = func.call @link(%chunk, %belowLink) : (!block, index) -> !block
      memref.dealloc %chunk : !block
      scf.yield %below : !block
    }
    %spare = func.call @link(%tape, %spareLink) : (!block, index) -> !block
    func.call @free_chunk(%spare) : (!block) -> ()
    memref.dealloc %tape : !block
  }
  return
}

// Returns the first %count values of the top chunk.
func.func @values(%tape: !block, %count: index) -> !flat {
  %topLink = call @topLink() : !constant
  %chunkHeaderBytes = call @chunkHeaderBytes() : !constant
  %alignment = call @alignment() : !constant
  %offset = arith.maxui %chunkHeaderBytes, %alignment : index
  %chunk = call @link(%tape, %topLink) : (!block, index) -> !block
  %values = memref.view %chunk[%offset][%count] : !block to !flat
  return %values : !flat
}

// Puts an empty chunk on top: the spare one, or a new one with twice the
// capacity of the last.
func.func @grow(%tape: !block) {
  %c1 = arith.constant 1 : index
  %kindWord = call @kindWord() : !constant
  %ownedKind = call @ownedKind() : !constant
  %capacityWord = call @capacityWord() : !constant
  %topLink = call @topLink() : !constant
  %spareLink = call @spareLink() : !constant
  %belowLink = call @belowLink() : !constant
  %chunkHeaderBytes = call @chunkHeaderBytes() : !constant
  %minChunkValues = call @minChunkValues() : !constant
  %maxChunkBytes = call @maxChunkBytes() : !constant
  %stride = call @stride() : !constant
  %alignment = call @alignment() : !constant
  %top = call @link(%tape, %topLink) : (!block, index) -> !block
  %spare = call @link(%tape, %spareLink) : (!block, index) -> !block
  %hasSpare = call @exists(%spare) : !test
  %chunk = scf.if %hasSpare -> !block {
    scf.yield %spare : !block
  } else {
    %offset = arith.maxui %chunkHeaderBytes, %alignment : index
    %last = func.call @get(%tape, %capacityWord) : !get
    %twice = arith.addi %last, %last : index
    %wanted = arith.maxui %twice, %minChunkValues : index
    %limit = arith.divui %maxChunkBytes, %stride : index
    %allowed = arith.minui %wanted, %limit : index
    %capacity = arith.maxui %allowed, %c1 : index
    %payload = arith.muli %capacity, %stride : index
    %bytes = arith.addi %offset, %payload : index
    %new = memref.alloc(%bytes) : !block
    func.call @set(%new, %kindWord, %ownedKind) : !set
    func.call @set(%new, %capacityWord, %capacity) : !set
    scf.yield %new : !block
  }
  %none = call @none() : () -> !block
  %capacity = call @get(%chunk, %capacityWord) : !get
  call @set_link(%chunk, %belowLink, %top) : (!block, index, !block) -> ()
  call @set_link(%tape, %topLink, %chunk) : (!block, index, !block) -> ()
  call @set_link(%tape, %spareLink, %none) : (!block, index, !block) -> ()
  call @set(%tape, %capacityWord, %capacity) : !set
  return
}

// Pushes a value.
func.func @push(%tape: !block, %value: !scalar) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %usedWord = call @usedWord() : !constant
  %capacityWord = call @capacityWord() : !constant
  %used = call @get(%tape, %usedWord) : !get
  %capacity = call @get(%tape, %capacityWord) : !get
  %isFull = arith.cmpi eq, %used, %capacity : index
  %index = scf.if %isFull -> index {
    func.call @grow(%tape) : (!block) -> ()
    scf.yield %c0 : index
  } else {
    scf.yield %used : index
  }
  %count = arith.addi %index, %c1 : index
  %values = call @values(%tape, %count) : (!block, index) -> !flat
  memref.store %value, %values[%index] : !flat
  call @set(%tape, %usedWord, %count) : !set
  return
}

// Makes the top chunk the spare one, and returns the number of values in the
// chunk below; 0 if there is none.
func.func @shrink(%tape: !block) -> index {
  %c0 = arith.constant 0 : index
  %capacityWord = call @capacityWord() : !constant
  %topLink = call @topLink() : !constant
  %spareLink = call @spareLink() : !constant
  %belowLink = call @belowLink() : !constant
  %top = call @link(%tape, %topLink) : (!block, index) -> !block
  %hasTop = call @exists(%top) : !test
  %used = scf.if %hasTop -> index {
    %below = func.call @link(%top, %belowLink) : (!block, index) -> !block
    %spare = func.call @link(%tape, %spareLink) : (!block, index) -> !block
    %capacity = func.call @get(%below, %capacityWord) : !get
    func.call @free_chunk(%spare) : (!block) -> ()
    func.call @set_link(%tape, %topLink, %below) : (!block, index, !block) -> ()
    func.call @set_link(%tape, %spareLink, %top) : (!block, index, !block) -> ()
    func.call @set(%tape, %capacityWord, %capacity) : !set
    scf.yield %capacity : index
  } else {
    scf.yield %c0 : index
  }
  return %used : index
}

// Returns the number of values in the top chunk, after dropping that if it is
// empty. The result is 0 only if the tape is empty.
func.func @uncover(%tape: !block) -> index {
  %c0 = arith.constant 0 : index
  %usedWord = call @usedWord() : !constant
  %used = call @get(%tape, %usedWord) : !get
  %isDrained = arith.cmpi eq, %used, %c0 : index
  %count = scf.if %isDrained -> index {
    %below = func.call @shrink(%tape) : (!block) -> index
    scf.yield %below : index
  } else {
    scf.yield %used : index
  }
  return %count : index
}

// Pops a value. %count is the result of @uncover, and is not 0.
func.func @pop(%tape: !block, %count: index) -> !scalar {
  %c1 = arith.constant 1 : index
  %usedWord = call @usedWord() : !constant
  %index = arith.subi %count, %c1 : index
  %values = call @values(%tape, %count) : (!block, index) -> !flat
  %value = memref.load %values[%index] : !flat
  call @set(%tape, %usedWord, %index) : !set
  return %value : !scalar
}

// Makes a tape the result of a public function.
func.func @take_tape(%tape: !block {berth.consumed})
    -> !block attributes {berth.counted = "hands_over"} {
  return %tape : !block
}
