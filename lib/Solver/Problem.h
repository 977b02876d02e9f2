// The packing problem: lifetimes and sizes in, offsets out.

#ifndef BERTH_SOLVER_PROBLEM_H
#define BERTH_SOLVER_PROBLEM_H

#include <cstdint>
#include <vector>

namespace berth::solver {

using Bytes = int64_t;
using Time = int64_t;

/// The times from `begin` up to but not including `end`.
struct Span {
  Time begin = 0;
  Time end = 0;
};

struct Buffer {
  /// Not negative.
  Bytes size = 0;
  /// Positive. The offset is a multiple of it.
  Bytes alignment = 1;
  /// Ascending spans that are not empty and do not overlap. In the gaps between
  /// them the buffer takes no room, but it keeps its offset.
  std::vector<Span> lifetime;
};

struct Problem {
  std::vector<Buffer> buffers;
};

struct Solution {
  /// One for each buffer, in the problem's order.
  std::vector<Bytes> offsets;
  /// The greatest offset plus size.
  Bytes height = 0;
  /// The most bytes live at one time.
  Bytes maxLoad = 0;
  /// Whether no lower packing exists.
  bool proven = false;
};

} // namespace berth::solver

#endif // BERTH_SOLVER_PROBLEM_H
