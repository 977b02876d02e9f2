// Follows one instance of one buffer along every path from where it is made.
//
// The state is which values refer to this very instance, whether it is freed,
// which tasks are at work on it, and the conditions whose outcome follows from
// that. So a free that is guarded by a comparison of addresses is decided
// exactly, and buffers do not multiply each other's states. This is typestate
// checking as in Das, Lerner and Seigle, "ESP: Path-Sensitive Program
// Verification in Polynomial Time" (PLDI 2002). Only the ops that mention the
// buffer are visited.

#ifndef BERTH_VERIFY_TRACE_H
#define BERTH_VERIFY_TRACE_H

#include "Verify/Uses.h"

namespace berth::verify {

/// A value whose buffer a new instance keeps clear of.
struct Rival {
  mlir::Value value;
  /// Whether that holds even if a view has moved its address.
  bool byRange = false;
  bool operator==(const Rival &) const = default;
};
using Renewal = llvm::SmallVector<Rival, 2>;
/// The ops at which a new instance takes a slot that the traced one may have.
using Renewals = llvm::DenseMap<mlir::Operation *, const Renewal *>;

/// Where an instance starts.
struct Source {
  enum class Kind {
    /// It must be freed once, or returned.
    Owned,
    /// It must not be freed.
    Borrowed,
    /// Borrowed, and its bytes go to the next instance that its op makes.
    Placed,
    /// It has a slot, until one of `renewals` does not keep clear of it.
    Chosen,
  };

  Kind kind;
  mlir::Value value;
  const Renewals *renewals = nullptr;
  /// Whether a callee made it, and may have left it unfreed on purpose.
  bool mayBeUnmanaged = false;
};

struct Mishap {
  enum class Kind {
    Leak,
    DoubleFree,
    UseAfterFree,
    FreeOfBorrowed,
    /// Used after the next instance has taken its bytes.
    UseAfterRenewal,
    /// Freed, given to the next instance, or left behind by its function, while
    /// a task may still use it.
    FreeUnderTask,
    RenewalUnderTask,
    ReturnUnderTask,
    /// Not a fault: the trace ends here.
    Lost,
    TooManyPaths,
  };

  Kind kind;
  mlir::Operation *op;
  /// The first source whose instance came to it.
  Source source;
  /// A task that was running then, if any.
  mlir::Operation *task = nullptr;
};

/// The ticks from `first` to `last`, both included.
struct TickRange {
  Tick first = 0;
  Tick last = 0;
};

struct Trace {
  llvm::SmallVector<Mishap, 0> mishaps;
  /// Whether some path comes to its end with no mishap.
  bool hasCleanPath = false;
  /// Where its bytes hold something that may yet be read, or are being worked
  /// on. Ascending and disjoint. Only for a placed buffer, as is `deaths`.
  llvm::SmallVector<TickRange> live;
  /// Where a path stops needing its bytes.
  llvm::SmallVector<Position> deaths;
  /// Whether it may be used by ops that the trace does not see.
  bool isUsedUnseen = false;
  /// The tasks that may still work on it when the function returns.
  llvm::SmallVector<LeftRunning, 0> leftRunning;
};

/// Several sources must be of one kind, `Owned` or `Chosen`, with the same
/// renewals. Their instances share each state that they have in common, so a
/// chain of values that each may pass any of them on is walked once.
Trace trace(llvm::ArrayRef<Source> sources, const Control &control,
            const Uses &uses);

} // namespace berth::verify

#endif // BERTH_VERIFY_TRACE_H
