// The points at which each allocation's bytes matter.
//
// A buffer needs its bytes while an op works on them, and between two such ops
// if the later one may see what the earlier one left. So a lifetime starts at
// the first use, not at the allocation, and has a gap before each op that
// overwrites the buffer and on each path that never uses it again.

#ifndef BERTH_ANALYSIS_LIFETIMES_H
#define BERTH_ANALYSIS_LIFETIMES_H

#include "Analysis/Ownership.h"

namespace berth {

class Lifetimes {
public:
  Lifetimes(const FlowGraph &graph, const PointsTo &pointsTo,
            const Ownership &ownership);

  /// For an origin that the function owns.
  PointSet of(unsigned origin) const;

  /// Whether an allocation may run again while its earlier buffer is in use.
  bool outlivesNextInstance(unsigned origin) const;

  /// Whether any value but its own takes the buffer over.
  bool isPassedOn(unsigned origin) const { return passedOn.test(origin); }

  bool isReturned(unsigned origin) const { return returned.test(origin); }

private:
  struct Event {
    enum class Kind { Touch, Overwrite, Allocate };
    PointRange points;
    Kind kind;
  };

  void findSharing();
  void record(mlir::OpOperand &use);
  PointSet heldPoints(unsigned origin) const;

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership &ownership;
  /// For each origin, in the order of points, at most one a step.
  std::vector<llvm::SmallVector<Event, 4>> events;
  OriginSet returned;
  /// The origins that a value other than their own takes over.
  OriginUnion passedOn{pointsTo};
  /// The origins of crowds, and one range for them all: a lifetime of its own
  /// for each would take quadratic time.
  const OriginSet &crowded;
  PointRange crowdedPoints{std::numeric_limits<Point>::max(), 0};
};

} // namespace berth

#endif // BERTH_ANALYSIS_LIFETIMES_H
