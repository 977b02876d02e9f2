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

#include "Support/Interval.h"
#include "Verify/UseModel.h"

namespace berth::verify {

/// A live value whose buffer a new instance avoids when it chooses a slot.
struct AvoidedValue {
  mlir::Value value;
  /// Whether that holds even if the value has an offset base pointer.
  bool byRange = false;
  bool operator==(const AvoidedValue &) const = default;
};
/// The values that one choice of a slot avoids.
using AvoidedValues = llvm::SmallVector<AvoidedValue, 2>;
/// The ops at which a new instance takes a slot that the traced one may have.
using SlotChoices = llvm::DenseMap<mlir::Operation *, const AvoidedValues *>;

/// Where an instance starts.
struct TraceSource {
  enum class Kind {
    /// A heap buffer, which must be freed once or returned.
    Owned,
    /// A buffer that must not be freed.
    Borrowed,
    /// A buffer in an arena. Its bytes go to the next instance that its op
    /// makes.
    Placed,
    /// An instance that has a slot until one of `slotChoices` does not avoid
    /// it.
    Chosen,
  };

  Kind kind;
  mlir::Value value;
  const SlotChoices *slotChoices = nullptr;
  /// Whether a callee made it, and may have left it unfreed on purpose.
  bool mayBeUnmanaged = false;
};

/// Something that goes wrong on one path.
struct PathViolation {
  enum class Kind {
    Leak,
    DoubleFree,
    UseAfterFree,
    FreeOfBorrowed,
    /// Used after the next instance has taken its bytes.
    UseAfterReuse,
    /// Freed, given to the next instance, or left behind by its function, while
    /// a task may still use it.
    FreeUnderTask,
    ReuseUnderTask,
    ReturnUnderTask,
    /// The last two are no faults, but the trace cannot go on.
    Escaped,
    TooManyPaths,
  };

  Kind kind;
  mlir::Operation *op;
  /// The first source whose instance came to it.
  TraceSource source;
  /// A task that was running then, if any.
  mlir::Operation *task = nullptr;
};

/// What a trace has found.
struct Trace {
  llvm::SmallVector<PathViolation, 0> violations;
  /// Whether some path comes to its end with no violation.
  bool hasCleanPath = false;
  /// The points at which the bytes hold something that may yet be read, or are
  /// being worked on. Ascending and disjoint. Only for a placed buffer, as is
  /// `deaths`.
  llvm::SmallVector<Interval> live;
  /// The points at which a path stops needing the bytes.
  llvm::SmallVector<BlockPoint> deaths;
  /// Whether it may be used by ops that the trace does not see.
  bool isUsedUnseen = false;
  /// The tasks that may still work on it when the function returns.
  llvm::SmallVector<TaskAtExit, 0> leftRunning;
};

/// Follows the instances of `sources`. Several sources must be of one kind,
/// `Owned` or `Chosen`, with the same `slotChoices`. Their instances share each
/// state that they have in common, so a chain of values that each may pass any
/// of them on is walked once.
Trace trace(llvm::ArrayRef<TraceSource> sources, const ControlFlow &control,
            const UseModel &uses);

} // namespace berth::verify

#endif // BERTH_VERIFY_TRACE_H
