// The routines of a keeper: a tape of blocks, which releases them all at its
// end. They are always specialized with a block as the scalar.

!block = memref<?xi8>
!constant = () -> index

// Constants of the layout.
func.func private @chunkHeaderBytes() -> index
func.func private @alignment() -> index

// Defined in Chunks.mlir.
func.func private @uncover(!block) -> index
func.func private @pop(!block, index) -> !block
func.func private @release(!block)
func.func private @open(!block)
func.func private @push(!block, !block)

// Releases all that the keeper holds, and then the keeper.
func.func @close_keeper(%keeper: !block) {
  %c0 = arith.constant 0 : index
  %empty = scf.while : () -> index {
    %count = func.call @uncover(%keeper) : (!block) -> index
    %hasMore = arith.cmpi ne, %count, %c0 : index
    scf.condition(%hasMore) %count : index
  } do {
  ^next(%count: index):
    %block = func.call @pop(%keeper, %count) : (!block, index) -> !block
    func.call @release(%block) : (!block) -> ()
    scf.yield
  }
  call @release(%keeper) : (!block) -> ()
  return
}

// Returns bytes that last as long as the keeper. They lie after the header of
// an empty tape, so that @release frees them.
func.func @kept_buffer(%keeper: !block, %bytes: index) -> !block {
  %chunkHeaderBytes = call @chunkHeaderBytes() : !constant
  %alignment = call @alignment() : !constant
  %offset = arith.maxui %chunkHeaderBytes, %alignment : index
  %all = arith.addi %offset, %bytes : index
  %block = memref.alloc(%all) : !block
  call @open(%block) : (!block) -> ()
  call @push(%keeper, %block) : (!block, !block) -> ()
  %buffer = memref.view %block[%offset][%bytes] : !block to !block
  return %buffer : !block
}
