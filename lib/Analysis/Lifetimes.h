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

  /// Returns the points at which the bytes of `origin` matter. The function
  /// must own it.
  PointSet lifetimeOf(unsigned origin) const;

  /// Whether an allocation may run again while its earlier buffer is in use.
  bool outlivesNextInstance(unsigned origin) const;

  /// Whether a value other than the origin's own takes ownership of its buffer.
  bool isPassedOn(unsigned origin) const { return passedOn.test(origin); }

  bool isReturned(unsigned origin) const { return returned.test(origin); }

  /// Prints each live range of each buffer that the function owns, with what
  /// starts it and what ends it.
  void print(llvm::raw_ostream &os) const;

private:
  /// One step's use of a buffer.
  struct AccessEvent {
    /// In the order in which they count if one step has several: `Touch` may
    /// see earlier contents, and the others do not.
    enum class Kind { Touch, Overwrite, Allocate };
    PointRange points;
    Kind kind;
    mlir::Operation *op;
  };

  /// What a lifetime follows.
  enum class Basis {
    /// The reads and writes.
    Accesses,
    /// The owners, since not all accesses are seen.
    Exposed,
    /// The owners of all origins of widened sets.
    Widened,
    /// The owners, since the accesses are of several instances.
    SeveralInstances,
    /// Nothing: the buffer lives to the end of the function.
    Escapes,
  };

  class LifetimePrinter;

  void findPassedOn();
  void addEvents(mlir::OpOperand &use);
  Basis basisOf(unsigned origin) const;
  llvm::SmallVector<mlir::Value, 1> valuesKeeping(unsigned origin) const;
  PointSet ownedPoints(unsigned origin) const;
  PointSet accessedPoints(unsigned origin) const;

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership &ownership;
  /// For each origin, at most one event a step, in the order of points.
  std::vector<llvm::SmallVector<AccessEvent, 4>> events;
  OriginSet returned;
  OriginUnion passedOn{pointsTo};
  /// The origins of widened sets, and one range for them all: a lifetime of its
  /// own for each would take quadratic time.
  const OriginSet &widened;
  PointRange widenedPoints{std::numeric_limits<Point>::max(), 0};
};

} // namespace berth

#endif // BERTH_ANALYSIS_LIFETIMES_H
