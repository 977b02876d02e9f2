// The plan: a placement for each buffer, with the reason. It is a plain value
// that points into no function, so it outlives the rewriting.

#ifndef BERTH_PLAN_PLAN_H
#define BERTH_PLAN_PLAN_H

#include "Plan/Savings.h"
#include "Support/Interval.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/Types.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

/// How a buffer gets its bytes, as the reports name it.
enum class PlacementKind {
  /// At a constant offset in an arena.
  Fixed,
  /// In an arena, as a slot that instances of a buffer take in turn.
  Rotating,
  /// In an arena, with a size or an offset that is computed on entry.
  Symbolic,
  Heap,
};

llvm::StringRef nameOf(PlacementKind placement);

/// A place in the memory of one of a function's results.
struct PlaceInResult {
  /// The number of the result, as the function's source counts them.
  unsigned result = 0;
  int64_t offset = 0;
};

struct PlannedBuffer {
  PlannedBuffer(mlir::Location location, mlir::Type type)
      : location(location), type(type) {}

  bool isLiveAt(int64_t point) const;
  /// Whether it is a temporary that lies in a result.
  bool reusesOutput() const { return inResult && !isResult; }

  /// A name that is unique in the buffer's function.
  std::string name;
  mlir::Location location;
  mlir::Type type;
  /// The largest size, if that is known before the program runs.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  std::vector<Interval> lifetime;
  PlacementKind placement = PlacementKind::Heap;
  std::string reason;
  bool isResult = false;
  /// The name of the callee whose workspace the buffer is, if any.
  std::string workspaceOf;
  /// The index in `FunctionPlan::arenas`, if the buffer lies in an arena.
  std::optional<unsigned> arena;
  /// The offset in that arena, unless it is computed on entry.
  std::optional<int64_t> offset;
  /// The place of a temporary that lies in a result instead of an arena, and of
  /// the buffers that are returned as such a result.
  std::optional<PlaceInResult> inResult;
};

/// Where the memory of an arena comes from.
enum class ArenaProvider { Heap, Caller, Global };

struct PlannedArena {
  /// The memory space, or null for the default one.
  mlir::Attribute memorySpace;
  ArenaProvider provider = ArenaProvider::Heap;
  /// Whether its size is worked out on entry. The figures below are then for
  /// some typical sizes, and mean nothing by themselves.
  bool symbolic = false;
  int64_t bytes = 0;
  int64_t alignment = 1;
  int64_t maxLoad = 0;
  /// The first program point at which `maxLoad` bytes are live.
  int64_t peak = 0;
  /// Whether no smaller placement exists.
  bool proven = true;
};

struct PlannedCall {
  int64_t point = 0;
  /// The index of the callee in `Plan::functions`.
  size_t callee = 0;
};

struct FunctionPlan {
  /// Returns the arena in `memorySpace`, or null if there is none.
  const PlannedArena *arenaIn(mlir::Attribute memorySpace) const;

  std::string name;
  bool isPublic = false;
  bool isRecursive = false;
  RewriteSavings savings;
  /// Whether the function reaches a recursion that has buffers. Only
  /// `withCallees` sets this.
  bool recursesWithBuffers = false;
  std::vector<PlannedArena> arenas;
  std::vector<PlannedBuffer> buffers;
  /// The direct calls that take one point each, in their order.
  std::vector<PlannedCall> calls;
  /// The indices in `Plan::functions` of all that may be called, in any way.
  std::vector<size_t> callees;
  /// The size of all results, if that is known before the program runs.
  std::optional<int64_t> resultBytes = 0;
  /// Whether the caller provides the buffers for the results.
  bool resultsAreArguments = false;
  /// The bytes by which output reuse has made the arenas smaller.
  int64_t savedByResults = 0;
  /// The number of checkpoints of each replayed loop; 0 if there is none.
  int64_t checkpoints = 0;
  /// The most forward steps that those loops run in all, if that is known.
  std::optional<int64_t> forwardSteps;
};

struct Plan {
  /// Returns the plan of the function with this name, or null.
  const FunctionPlan *find(llvm::StringRef name) const;
  /// Returns the plan of `function` as if its calls were inlined: the buffers
  /// of a callee stand for its workspace, with offsets and lifetimes to match.
  /// Of a callee that cannot be expanded, it still lists what is on the heap.
  FunctionPlan withCallees(const FunctionPlan &function) const;

  std::vector<FunctionPlan> functions;
};

} // namespace berth

#endif // BERTH_PLAN_PLAN_H
