// Program points, and sets of them.

#ifndef BERTH_ANALYSIS_POINTSET_H
#define BERTH_ANALYSIS_POINTSET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

namespace berth {

/// A program point of one function. `FlowGraph` numbers them in the order of
/// the text.
using Point = unsigned;

/// The points from `first` to `last`, both included.
struct PointRange {
  Point first = 0;
  Point last = 0;

  bool contains(Point point) const { return first <= point && point <= last; }
  bool operator==(const PointRange &) const = default;
};

/// Prints "[3, 7]".
llvm::raw_ostream &operator<<(llvm::raw_ostream &os, PointRange range);

/// A set of points, as ascending ranges with a gap between each two.
class PointSet {
public:
  PointSet() = default;
  /// The union of `ranges`, which may overlap and come in any order.
  explicit PointSet(llvm::SmallVector<PointRange> ranges);

  bool contains(Point point) const;
  bool empty() const { return sorted.empty(); }
  llvm::ArrayRef<PointRange> ranges() const { return sorted; }

private:
  llvm::SmallVector<PointRange, 1> sorted;
};

} // namespace berth

#endif // BERTH_ANALYSIS_POINTSET_H
