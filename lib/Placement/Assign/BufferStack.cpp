#include "Placement/Assign/BufferStack.h"

#include "llvm/ADT/DenseSet.h"

using namespace mlir;
using namespace berth;

BufferStack::TopByPoint::iterator BufferStack::splitAt(int64_t point) {
  assert(point >= 0 && "program points are counted from 0");
  std::optional<size_t> top = std::prev(topFrom.upper_bound(point))->second;
  return topFrom.try_emplace(point, top).first;
}

SmallVector<BufferBelow> BufferStack::push(size_t index,
                                           const PlannedBuffer &buffer) {
  if (buffer.bytes == 0 || buffer.lifetime.empty()) {
    takingNoRoom.push_back(index);
    return {};
  }
  SmallVector<BufferBelow> below;
  llvm::SmallDenseSet<size_t> seen;
  for (Interval interval : buffer.lifetime) {
    auto first = splitAt(interval.begin), last = splitAt(interval.end);
    for (auto [point, top] : llvm::make_range(first, last))
      if (top && seen.insert(*top).second)
        below.push_back({*top, point});
    topFrom.erase(std::next(first), last);
    first->second = index;
  }
  return below;
}

SmallVector<size_t> BufferStack::tops() const {
  SmallVector<size_t> all = takingNoRoom;
  for (auto [point, top] : topFrom)
    if (top)
      all.push_back(*top);
  return all;
}
