// What a caller can choose about a solve.

#ifndef BERTH_SOLVER_OPTIONS_H
#define BERTH_SOLVER_OPTIONS_H

#include <cstdint>

namespace berth::solver {

/// A count of elementary steps. It stands in for time, so that an answer does
/// not depend on the machine or on how busy it is.
using Work = int64_t;

/// The pruning rules of the exact search. Given enough work, none of them
/// changes the height.
struct Rules {
  /// Give up when what is left of a section cannot fit above its floor.
  bool sectionLoads = true;
  /// After a failure, undo without retrying every placement that had no share
  /// in it.
  bool backjumping = true;
  /// Remember the cause of each failure, and give up when it recurs.
  bool nogoods = true;
  /// What fails for a buffer fails for all with its size, alignment and
  /// lifetime.
  bool twins = true;
  /// Also search among only the buffers that first fit cannot place.
  bool cores = true;
  /// In a core, buffers that meet in pairs count as a section, even if gaps
  /// keep them from being live all at once.
  bool cliques = true;
};

struct Options {
  /// How many threads may search; 0 means all cores. It never changes the
  /// answer.
  unsigned threads = 0;
  /// The work, summed over threads, after which the best packing so far is
  /// returned. The default is about a second of CPU. The first greedy packings
  /// are free, so 0 asks for just those.
  Work budget = 300'000'000;
  Rules rules;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_OPTIONS_H
