// Finds the buffers that a function allocates and pushes. A push does not say
// who owns its buffer, so each of them lasts as long as one *scope*: the
// innermost block that has the tapes, and all that may refer to such a buffer.

#ifndef BERTH_CONVERSION_TAPES_PUSHEDBUFFERS_H
#define BERTH_CONVERSION_TAPES_PUSHEDBUFFERS_H

#include "Analysis/ForwardAliases.h"
#include "Conversion/Tapes/CallGroups.h"

namespace berth::tape {

struct PushedBuffers {
  /// Whether the function has its keeper in common with a caller or a callee.
  bool sharesKeeper() const { return isGivenKeeper || !passingCalls.empty(); }

  mlir::Block *scope = nullptr;
  /// The results of allocations, and of calls that return a fresh buffer.
  llvm::SmallVector<mlir::Value> buffers;
  /// The program's frees of those, and the operands by which it returns one.
  llvm::SetVector<mlir::Operation *> frees;
  llvm::SetVector<mlir::OpOperand *> returned;
  /// The calls of functions that pass buffer tapes, and whether this is one.
  llvm::SmallVector<mlir::Operation *> passingCalls;
  bool isGivenKeeper = false;
  /// All pushes of memrefs, if some buffer of the call group cannot be followed
  /// to its end. Berth then frees none of them, and no other member is set.
  llvm::DenseSet<mlir::Operation *> unownedPushes;
};

/// The buffers of each function of `group`.
std::vector<PushedBuffers> findPushedBuffers(const TapeCallGroup &group,
                                             const Program &program,
                                             ForwardAliasAnalysis &aliases);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_PUSHEDBUFFERS_H
