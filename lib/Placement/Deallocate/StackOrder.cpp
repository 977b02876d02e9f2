#include "Placement/Deallocate/StackOrder.h"

#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"

using namespace mlir;
using namespace berth;

namespace {
/// A scratchpad buffer that Berth frees in the block that allocates it.
struct BlockLocalBuffer {
  Operation *alloc = nullptr;
  /// The cast that takes the buffer to the default memory space, for the free.
  Operation *cast = nullptr;
  Operation *free = nullptr;
  /// Whether the scan of the block has passed `free`.
  bool isDead = false;
};
} // namespace

static std::optional<BlockLocalBuffer> matchBlockLocalBuffer(Operation &op) {
  auto alloc = dyn_cast<memref::AllocOp>(op);
  if (!alloc || spaceOf(alloc) != scratchpadSpace(op.getContext()))
    return std::nullopt;
  for (Operation *cast : alloc->getUsers()) {
    if (!isa<memref::MemorySpaceCastOp>(cast) || !cast->hasOneUse())
      continue;
    Operation *free = *cast->user_begin();
    if (isa<memref::DeallocOp>(free) && marks::free.isOn(free) &&
        free->getBlock() == op.getBlock())
      return BlockLocalBuffer{alloc, cast, free};
  }
  return std::nullopt;
}

void berth::putFreesInStackOrder(FunctionOpInterface function,
                                 FunctionPlan &plan) {
  llvm::StringMap<Interval *> lastIntervals;
  for (PlannedBuffer &buffer : plan.buffers)
    if (!buffer.lifetime.empty())
      lastIntervals[buffer.name] = &buffer.lifetime.back();
  auto lastIntervalOf = [&](const BlockLocalBuffer &buffer) {
    std::optional<StringRef> name = marks::buffer.get(buffer.alloc);
    return name ? lastIntervals.lookup(*name) : nullptr;
  };
  auto freeAfter = [&](const BlockLocalBuffer &lower,
                       const BlockLocalBuffer &upper) {
    lower.free->moveAfter(upper.free);
    lower.cast->moveBefore(lower.free);
    Interval *own = lastIntervalOf(lower), *other = lastIntervalOf(upper);
    if (own && other)
      own->end = std::max(own->end, other->end);
  };

  function->walk([&](Block *block) {
    SmallVector<BlockLocalBuffer> stack;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (std::optional<BlockLocalBuffer> buffer = matchBlockLocalBuffer(op))
        stack.push_back(*buffer);
      for (BlockLocalBuffer &buffer : stack)
        buffer.isDead |= buffer.free == &op;
      while (!stack.empty() && stack.back().isDead) {
        BlockLocalBuffer popped = stack.pop_back_val();
        if (!stack.empty() && stack.back().isDead)
          freeAfter(stack.back(), popped);
      }
    }
  });
}
