// Gives a pushed buffer storage that lasts for its whole scope. An allocation
// that runs a bounded number of times gets *slots*, side by side in one buffer:
//
//   scf.for ... {                    %all = memref.alloc(%count * %bytes)
//     %b = memref.alloc()      =>    scf.for ... iter_args(%offset = %c0) {
//     berth.tape.push %t, %b           %b = memref.view %all[%offset]
//
// Any other takes its bytes from a keeper, on the heap.

#ifndef BERTH_CONVERSION_TAPES_BUFFERSTORAGE_H
#define BERTH_CONVERSION_TAPES_BUFFERSTORAGE_H

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/SizeAnalysis.h"
#include "Analysis/Sizes/SizeMaterializer.h"
#include "Conversion/Tapes/Chunks.h"

namespace berth::tape {

/// The layout of the elements of `buffer`, if that can be a view of bytes.
std::optional<ElementLayout> viewableLayoutOf(mlir::Value buffer);

struct TapedSlots {
  SizeExpr count, bytesEach;
};

/// The slots for the instances of `buffer` in one run of `scope`. There are
/// none unless their number and size have bounds that are worth allocating.
std::optional<TapedSlots> slotsFor(mlir::Value buffer, mlir::Block *scope,
                                   const FlowGraph &graph, SizeAnalysis &sizes,
                                   const Policy &policy);

/// Returns the offset of the next slot, which the caller must promote.
IndexVariable moveIntoSlots(mlir::Value buffer, TapedSlots slots,
                            mlir::Block *scope, SizeMaterializer &sizes,
                            const Policy &policy);

void moveIntoKeeper(mlir::Value buffer, mlir::Value keeper,
                    ChunkLowering &chunks);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_BUFFERSTORAGE_H
