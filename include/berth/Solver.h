// Berth's solver: sizes and lifetimes in, offsets out. It needs only the
// standard library; link BerthSolver.

#ifndef BERTH_SOLVER_H
#define BERTH_SOLVER_H

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace berth::solver {

using Bytes = int64_t;
using Time = int64_t;

/// A count of elementary steps. It stands in for time, so that an answer does
/// not depend on the machine or on how busy it is.
using Work = int64_t;

/// The times from `begin` up to but not including `end`.
struct Span {
  Time begin = 0;
  Time end = 0;
  /// The buffer then takes only its bytes from `low` up to `high` or its size,
  /// whichever is less. 0 <= low <= high.
  Bytes low = 0;
  Bytes high = std::numeric_limits<Bytes>::max();
};

struct Buffer {
  /// Not negative.
  Bytes size = 0;
  /// Positive. The offset is a multiple of it.
  Bytes alignment = 1;
  /// Ascending spans that are not empty and do not overlap. In the gaps between
  /// them the buffer takes no room, but it keeps its offset.
  std::vector<Span> lifetime;
  /// The offset that it must have, if any.
  std::optional<Bytes> pin = std::nullopt;
};

struct Problem {
  std::vector<Buffer> buffers;
};

struct Options {
  /// Stop at the first packing this low, or once it is proven that there is
  /// none. Without a capacity, look for the least height.
  std::optional<Bytes> capacity = std::nullopt;
  /// How many threads may search; 0 means all cores. It never changes the
  /// answer, unless `timeLimit` or `stop` ends the solve.
  unsigned threads = 0;
  /// The work, summed over threads, after which the best packing so far is
  /// returned. The default is about a second of CPU. The first greedy packings
  /// are free, so 0 asks for just those.
  Work budget = 300'000'000;
  /// Also return the best packing so far after this much wall time,
  std::optional<std::chrono::nanoseconds> timeLimit = std::nullopt;
  /// or once another thread or a signal handler sets this.
  const std::atomic<bool> *stop = nullptr;
  /// Called now and then, on the caller's thread.
  std::function<void(Bytes height, Bytes lowerBound)> onProgress = nullptr;
};

/// Always a valid packing, even if it is above the capacity.
struct Solution {
  /// One for each buffer, in the problem's order.
  std::vector<Bytes> offsets;
  /// The greatest offset plus size.
  Bytes height = 0;
  /// The most bytes live at one time.
  Bytes maxLoad = 0;
  /// Whether no lower packing exists.
  bool proven = false;
  /// No packing is lower, so a capacity below this is proven too small.
  Bytes lowerBound = 0;
};

/// The first thing that a check found wrong.
struct Violation {
  /// Indices of the buffers at fault, ascending: two for a clash, and none if
  /// the fault is the whole problem's or solution's.
  std::vector<size_t> buffers;
  std::string message;
};

/// Checks the rules above; that pins are aligned and do not clash; and that all
/// sizes and alignments and the highest pin add up to less than 2^62. Messages
/// call a buffer by its entry in `names`, or without these by its index.
[[nodiscard]] std::optional<Violation>
checkProblem(const Problem &problem, std::span<const std::string> names = {});

/// Packs a problem that passes `checkProblem`. A buffer that takes no room gets
/// its pin, or offset 0.
Solution solve(const Problem &problem, const Options &options = {});

/// Checks the problem, then that every offset is aligned and keeps its pin,
/// that no two buffers share a byte at one time, and that `height` and
/// `maxLoad` are exact. It shares no code with the search.
[[nodiscard]] std::optional<Violation>
validate(const Problem &problem, const Solution &solution,
         std::span<const std::string> names = {});

} // namespace berth::solver

#endif // BERTH_SOLVER_H
