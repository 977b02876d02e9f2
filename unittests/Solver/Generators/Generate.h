// Seeded problems for the tests and the benchmark. A seed gives the same
// problem with every standard library.

#ifndef BERTH_UNITTESTS_SOLVER_GENERATE_H
#define BERTH_UNITTESTS_SOLVER_GENERATE_H

#include "berth/Solver.h"

#include <cstddef>
#include <cstdint>

namespace berth::solver {

struct ScatterShape {
  size_t buffers = 0;
  /// Lifetimes lie between 0 and this.
  Time duration = 0;
  /// The most spans in one lifetime.
  int spans = 1;
  Bytes largestSize = 1;
  /// Each buffer draws one.
  std::vector<Bytes> alignments = {1};
};

/// Buffers with independent random sizes and lifetimes.
Problem generateScatter(const ScatterShape &shape, uint64_t seed);

/// A chain of ops with skip connections and a few recurring sizes. With the
/// chance `reusePercent`, an op overwrites a dead buffer of its size if there
/// is one, which gives that buffer a gap.
Problem generateNetwork(size_t buffers, int reusePercent, uint64_t seed);

/// About that many buffers that tile a rectangle, so the least height is the
/// max load and leaves no byte free at any time.
Problem generatePerfect(size_t buffers, uint64_t seed);

/// A rectangle that is cut in two, again and again, into that many buffers.
Problem generateCuts(size_t buffers, uint64_t seed);

/// One buffer begins at each time, and about `live` are live at once. The load
/// drifts by a few parts in the square root of that.
Problem generateStream(size_t buffers, int64_t live, uint64_t seed);

/// The same, but a buffer begins as soon as there is room for it under a fixed
/// load, which so stays at its peak throughout.
Problem generateSteady(size_t buffers, int64_t live, uint64_t seed);

/// Cuts spans in two, and gives about `percent` of the halves only some of
/// their buffer's bytes.
void addPartialGaps(Problem &problem, int percent, uint64_t seed);

/// Tries to pin about `percent` of the buffers at offsets up to `highest`, and
/// leaves out the pins that would clash.
void addPins(Problem &problem, int percent, Bytes highest, uint64_t seed);

} // namespace berth::solver

#endif // BERTH_UNITTESTS_SOLVER_GENERATE_H
