// What the rewrites gained, and what they cost.

#ifndef BERTH_PLAN_SAVINGS_H
#define BERTH_PLAN_SAVINGS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace berth {

/// The sizes of some buffers, added up.
struct Total {
  /// None for a dynamic size.
  void add(std::optional<int64_t> size);
  void add(const Total &other);

  int64_t count = 0, dynamic = 0;
  uint64_t bytes = 0;
};

/// In Shrink's own unit. Each op counts once, whatever loops are around it.
struct Cost {
  double ratio() const { return before > 0 ? after / before : 1; }
  void add(const Cost &other) {
    before += other.before;
    after += other.after;
  }

  double before = 0, after = 0;
};

struct Savings {
  struct Item {
    std::string rewrite;
    int64_t bytes = 0;
  };

  /// Credits `rewrite` with as much as `load` is below all before it. The first
  /// load is the one to start from.
  void note(llvm::StringRef rewrite, int64_t load);

  /// The function's own max load, with its results while they are live.
  std::optional<int64_t> before;
  int64_t after = 0;
  std::vector<Item> items;
  /// Whether a batch of dynamic size is run item by item. The loads are then
  /// those of one item.
  bool splitsBatch = false;

  /// For the entry function, the rest includes all that it calls.
  bool isRewritten = false;
  Total allocationsBefore;
  /// The arithmetic alone, and an estimate of the time.
  Cost work, time;
};

/// One trade of memory for time.
struct CurvePoint {
  int64_t arenaBytes = 0;
  double work = 1, time = 1;
};

} // namespace berth

#endif // BERTH_PLAN_SAVINGS_H
