// Makes one buffer of two, where one op is the last to use the first and the
// first to use the second. The merged buffer lives where either did, so the
// load does not rise as long as it is placed as they were.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_MERGE_H
#define BERTH_TRANSFORMS_BUFFEROPT_MERGE_H

#include "Transforms/BufferOpt/Workshop.h"

namespace berth::buffers {

/// `op` reads `from` and then writes every element of `to`. It must do the same
/// if the two are one.
struct Handover {
  mlir::Operation *op = nullptr;
  mlir::Value from, to;
};

/// Whether the program would give the same results.
bool canMerge(const Handover &handover, Workshop &shop);

/// Whether one that can be merged would surely take no more memory.
bool isWorthMerging(const Handover &handover, Workshop &shop);

/// Whether `from` is what a loop carries into its body, and `to` is allocated
/// there to be carried in its stead. Merged, they need no second slot.
bool closesLoop(const Buffer &from, const Buffer &to);

void merge(const Handover &handover, Workshop &shop);

/// Whether `buffer` takes just its own bytes, in the arena if its size allows,
/// however long it lives.
bool canLiveLonger(const Buffer &buffer, const Workshop &shop);

/// Whether `memref` can stand for `allocation` whatever its users are.
bool isAlike(mlir::Value memref, mlir::Value allocation, const Workshop &shop);

/// Whether all accesses lie in `block`, and none sees what was left by an
/// earlier run of it.
bool isConfinedTo(const Buffer &buffer, mlir::Block *block,
                  const Ledger &ledger);

/// Whether `buffer` loses nothing by having a longer life before its own.
bool canStartEarlier(const Buffer &buffer, const Workshop &shop);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_MERGE_H
