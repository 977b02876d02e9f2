// Makes the lifetimes of the scratchpad's heap buffers nested or disjoint.

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Steps.h"

using namespace mlir;
using namespace berth;

namespace {
struct Pair {
  Operation *alloc = nullptr;
  /// It takes the buffer to the default memory space, for the free.
  Operation *cast = nullptr;
  Operation *free = nullptr;
  bool isDue = false;
};
} // namespace

static std::optional<Pair> pairAt(Operation &op) {
  auto alloc = dyn_cast<memref::AllocOp>(op);
  if (!alloc || spaceOf(alloc) != scratchpadSpace(op.getContext()))
    return std::nullopt;
  for (Operation *cast : alloc->getUsers()) {
    if (!isa<memref::MemorySpaceCastOp>(cast) || !cast->hasOneUse())
      continue;
    Operation *free = *cast->user_begin();
    if (isa<memref::DeallocOp>(free) && marks::free.isOn(free) &&
        free->getBlock() == op.getBlock())
      return Pair{alloc, cast, free};
  }
  return std::nullopt;
}

void berth::nestFrees(FunctionOpInterface function, FunctionPlan &plan) {
  llvm::StringMap<Interval *> lastIntervals;
  for (PlannedBuffer &buffer : plan.buffers)
    if (!buffer.lifetime.empty())
      lastIntervals[buffer.name] = &buffer.lifetime.back();
  auto lastIntervalOf = [&](const Pair &pair) {
    auto name = pair.alloc->getAttrOfType<StringAttr>(marks::buffer);
    return name ? lastIntervals.lookup(name) : nullptr;
  };
  auto putOff = [&](const Pair &pair, const Pair &until) {
    pair.free->moveAfter(until.free);
    pair.cast->moveBefore(pair.free);
    Interval *own = lastIntervalOf(pair), *other = lastIntervalOf(until);
    if (own && other)
      own->end = std::max(own->end, other->end);
  };

  function->walk([&](Block *block) {
    SmallVector<Pair> live;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (std::optional<Pair> pair = pairAt(op))
        live.push_back(*pair);
      for (Pair &pair : live)
        pair.isDue |= pair.free == &op;
      while (!live.empty() && live.back().isDue) {
        Pair done = live.pop_back_val();
        if (!live.empty() && live.back().isDue)
          putOff(live.back(), done);
      }
    }
  });
}
