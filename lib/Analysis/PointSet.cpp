#include "Analysis/PointSet.h"

#include "llvm/ADT/STLExtras.h"

using namespace berth;

llvm::raw_ostream &berth::operator<<(llvm::raw_ostream &os, PointRange range) {
  return os << "[" << range.first << ", " << range.last << "]";
}

PointSet::PointSet(llvm::SmallVector<PointRange> ranges) {
  llvm::sort(ranges,
             [](PointRange a, PointRange b) { return a.first < b.first; });
  for (PointRange range : ranges) {
    if (!sorted.empty() && range.first <= sorted.back().last + 1)
      sorted.back().last = std::max(sorted.back().last, range.last);
    else
      sorted.push_back(range);
  }
}

bool PointSet::contains(Point point) const {
  const auto *range = llvm::partition_point(
      sorted, [&](PointRange range) { return range.last < point; });
  return range != sorted.end() && range->contains(point);
}
