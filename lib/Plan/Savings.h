// What the rewrites gained, and what they cost.

#ifndef BERTH_PLAN_SAVINGS_H
#define BERTH_PLAN_SAVINGS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

/// The sizes of some buffers, added up.
struct SizeTotal {
  /// Adds one buffer. `size` is none if it is dynamic.
  void add(std::optional<int64_t> size);
  void add(const SizeTotal &other);

  int64_t count = 0;
  /// How many of the buffers have a dynamic size, and are not in `bytes`.
  int64_t dynamic = 0;
  uint64_t bytes = 0;
};

/// An estimated cost before and after the rewrites. Each op counts once,
/// whatever loops are around it, so only the ratio has a meaning.
struct CostChange {
  double ratio() const { return before > 0 ? after / before : 1; }
  void add(const CostChange &other) {
    before += other.before;
    after += other.after;
  }

  double before = 0, after = 0;
};

/// How much each rewrite has lowered the max load of one function.
struct RewriteSavings {
  /// The bytes that are credited to one rewrite.
  struct Credit {
    std::string rewrite;
    int64_t bytes = 0;
  };

  /// Records the max load after `rewrite`, and credits that with as much as it
  /// is below all earlier ones. The first call sets the load to start from.
  void note(llvm::StringRef rewrite, int64_t load);

  /// The function's own max load, with its results while they are live.
  std::optional<int64_t> before;
  int64_t after = 0;
  std::vector<Credit> items;
  /// Whether a batch of dynamic size is run item by item. The loads are then
  /// those of one item.
  bool splitsBatch = false;

  // For the entry function, the members below include all that it calls.

  bool isRewritten = false;
  SizeTotal allocationsBefore;
  /// The cost of the arithmetic alone, and the estimated time.
  CostChange work, time;
};

/// One trade of memory for time.
struct CurvePoint {
  int64_t arenaBytes = 0;
  double work = 1, time = 1;
};

} // namespace berth

#endif // BERTH_PLAN_SAVINGS_H
