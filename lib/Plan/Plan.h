// The plan: a placement for each buffer, with the reason. It is a plain value
// that points into no function, so it outlives the rewriting.

#ifndef BERTH_PLAN_PLAN_H
#define BERTH_PLAN_PLAN_H

#include "Plan/Savings.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/Types.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

enum class Placement { Fixed, Rotating, Symbolic, Heap };

llvm::StringRef nameOf(Placement placement);

/// The program points from `begin` up to but not including `end`.
struct Interval {
  int64_t begin = 0;
  int64_t end = 0;
};

/// A place in the memory of one of a function's results.
struct PlaceInResult {
  /// Which result, counted as in the function's source.
  unsigned result = 0;
  int64_t offset = 0;
};

struct PlannedBuffer {
  PlannedBuffer(mlir::Location location, mlir::Type type)
      : location(location), type(type) {}

  bool isLiveAt(int64_t point) const;
  bool isGuest() const { return inResult && !isResult; }

  /// Unique in its function.
  std::string name;
  mlir::Location location;
  mlir::Type type;
  /// The most that it takes. None if not known before the program runs.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  std::vector<Interval> lifetime;
  Placement placement = Placement::Heap;
  std::string reason;
  bool isResult = false;
  /// If it is the arena of a callee, the callee's name.
  std::string frameOf;
  /// For a buffer in an arena: which of its function's, and where in it, unless
  /// that is worked out on entry.
  std::optional<unsigned> arena;
  std::optional<int64_t> offset;
  /// For a guest, which lies in a result instead of an arena, and for the
  /// buffers that its host returns.
  std::optional<PlaceInResult> inResult;
};

enum class Provider { Heap, Caller, Global };

struct PlannedArena {
  /// Null for the default one.
  mlir::Attribute memorySpace;
  Provider provider = Provider::Heap;
  /// Whether its size is worked out on entry. The figures below are then for
  /// some typical sizes, and mean nothing by themselves.
  bool symbolic = false;
  int64_t bytes = 0;
  int64_t alignment = 1;
  int64_t maxLoad = 0;
  /// The first point at which the load is `maxLoad`.
  int64_t peak = 0;
  /// Whether no smaller placement exists.
  bool proven = true;
};

struct PlannedCall {
  int64_t point = 0;
  /// An index into `Plan::functions`.
  size_t callee = 0;
};

struct FunctionPlan {
  /// Null if it has none in that space.
  const PlannedArena *arenaIn(mlir::Attribute memorySpace) const;

  std::string name;
  bool isPublic = false;
  bool isRecursive = false;
  Savings savings;
  /// Only after `withCallees`: whether it reaches a recursion that has buffers.
  bool recursesWithBuffers = false;
  std::vector<PlannedArena> arenas;
  std::vector<PlannedBuffer> buffers;
  /// The direct calls that take one point each, in their order.
  std::vector<PlannedCall> calls;
  /// All that it may call, in any way, as indices into `Plan::functions`.
  std::vector<size_t> callees;
  /// None if not known before the program runs.
  std::optional<int64_t> resultBytes = 0;
  /// Whether the caller provides the buffers for them.
  bool resultsAreArguments = false;
  /// By how many bytes the arenas are smaller for the buffers that lie in
  /// results.
  int64_t savedByResults = 0;
  /// If it has loops that are replayed: the checkpoints of each, and the most
  /// forward steps that they run in all, if that is known.
  int64_t checkpoints = 0;
  std::optional<int64_t> forwardSteps;
};

struct Plan {
  const FunctionPlan *find(llvm::StringRef name) const;
  /// The plan of `function` as if its calls were inlined: the buffers of a
  /// callee stand for its arena, with offsets and lifetimes to match. Of a
  /// callee that cannot be spelled out, it still lists what is on the heap.
  FunctionPlan withCallees(const FunctionPlan &function) const;

  std::vector<FunctionPlan> functions;
};

} // namespace berth

#endif // BERTH_PLAN_PLAN_H
