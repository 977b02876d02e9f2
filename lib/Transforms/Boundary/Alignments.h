// The alignment that a program assumes of each buffer.
//
// An assumption is a `memref.assume_alignment`, an `alignment` on a load or a
// store, an `llvm.align` on an argument or a result, or a view with wider
// elements. Each is carried backward, through views, branches, calls and
// memory, to all that the memref may come from. It stops at a buffer whose
// address the program tests or rounds, since that program takes any address.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTS_H
#define BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// An address must be `remainder` past a multiple of `bytes`. The remainder is
/// 0 unless the assumption is about an element at an odd offset.
struct Alignment {
  int64_t bytes = 1, remainder = 0;
};

class AssumedAlignments {
public:
  explicit AssumedAlignments(mlir::ModuleOp module);

  /// The alignment that is assumed of the first element of `memref`.
  Alignment alignmentOf(mlir::Value memref) const {
    return alignments.lookup(memref);
  }
  /// Whether the address of `memref` may reach code that is not in the module,
  /// which may count on the alignment that the policy promises.
  bool isExposed(mlir::Value memref) const { return exposed.contains(memref); }

private:
  llvm::DenseMap<mlir::Value, Alignment> alignments;
  llvm::DenseSet<mlir::Value> exposed;
};

/// Gives each allocation and each global the alignment that is assumed of it.
///
///   %a = memref.alloca()                 %a = memref.alloca() {alignment = 32}
///   memref.assume_alignment %a, 32   =>  memref.assume_alignment %a, 32
void alignAsAssumed(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ALIGNMENTS_H
