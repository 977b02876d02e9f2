// The buffers that are pushed. A push does not say who owns one, so each that
// the function allocates lasts as long as its *home*: the innermost block that
// has the tapes, and everything that may refer to such a buffer.

#ifndef BERTH_CONVERSION_TAPES_BUFFERS_H
#define BERTH_CONVERSION_TAPES_BUFFERS_H

#include "Analysis/Spread.h"
#include "Conversion/Tapes/Chunks.h"
#include "Conversion/Tapes/Groups.h"
#include "Conversion/Tapes/Sweeps.h"

namespace berth::tape {

struct Buffers {
  mlir::Block *home = nullptr;
  /// The ops that make them: allocations, and calls that hand one over.
  llvm::SmallVector<mlir::Value> made;
  /// The program's frees of them, and the operands by which it returns one.
  llvm::SetVector<mlir::Operation *> frees;
  llvm::SetVector<mlir::OpOperand *> returned;
  /// If its group shares a keeper: its calls of passers, and whether it is one.
  llvm::SmallVector<mlir::Operation *> calls;
  bool isGivenKeeper = false;
  /// The pushes of memrefs, if they cannot all be followed to their end.
  /// Nothing else is then set.
  llvm::DenseSet<mlir::Operation *> unkept;

  bool sharesKeeper() const { return isGivenKeeper || !calls.empty(); }
};

/// One for each function of `group`.
std::vector<Buffers> findBuffers(const Group &group, Spreads &spreads);

/// Where the instances of one allocation lie side by side. Both are formulas.
struct Slots {
  mlir::Value count, bytes;
};

/// None if its runs or its size have no bound that is worth allocating.
std::optional<Slots> slotsFor(mlir::Value made, mlir::Block *home, Trips &trips,
                              const Policy &policy);

/// Makes each instance of `alloc` a view of one buffer, at the start of `home`.
/// Gives a counter that is yet to be promoted.
mlir::Value buildInSlots(mlir::Value alloc, Slots slots, mlir::Block *home,
                         const Policy &policy);

/// Has `keeper` provide the buffer.
void buildInKeeper(mlir::Value made, mlir::Value keeper, Chunks &chunks);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_BUFFERS_H
