// Finds the fastest loops with which a graph fits a given room.
//
// The nodes keep their order, so this is a shortest path over the gaps between
// them: a step is one node or one loop, and may be taken if its load fits. A
// loop gets the largest tile that fits. If none does, or only a slow one, its
// body is searched in the same way. Few starts are tried for each end, so the
// time is linear in the nodes, and no answer is proven best.

#ifndef BERTH_SCHEDULE_TILE_SEARCH_H
#define BERTH_SCHEDULE_TILE_SEARCH_H

#include "Schedule/Tile/Nest.h"

#include <map>

namespace berth::schedule {

struct Tiling {
  std::vector<Tiles> loops;
  int64_t peak = 0;
  /// The time that the loops add.
  double added = 0;
};

class Search {
public:
  /// Each question is tried with a tight limit on time first, since that prunes
  /// most. Once one try has looked at `effort` nodes, it nests no more loops.
  Search(const Axes &axes, int64_t effort);

  /// With no loop at all.
  Tiling flat() const { return {{}, whole.flatPeak(), 0}; }
  double flatTime() const { return whole.timeOf(whole.begin, whole.end); }

  /// None if it finds nothing within `room` that adds less than `limit`.
  std::optional<Tiling> fastest(int64_t room, double limit);
  /// The lowest peak for `limit`, though none below `enough` is looked for.
  Tiling smallest(double limit, int64_t enough,
                  llvm::function_ref<void(int64_t peak)> onProgress);

private:
  struct Family;
  /// What is known of the ranges of nodes that are alike.
  struct Answer {
    int64_t room = 0;
    double limit = 0;
    /// From the start of the range.
    std::optional<Tiling> tiling;
  };

  /// Ascending, up to `limit`.
  llvm::SmallVector<double> limitsUpTo(double limit) const;
  std::optional<Tiling> fit(int64_t room, double limit);
  std::optional<Tiling> solve(const Nest &nest, int64_t room, double limit);
  std::optional<Tiling> recall(int begin, int end, int64_t room, double limit);
  std::optional<Tiling> bestLoop(const Nest &nest, int begin, int end,
                                 int64_t room, double limit);
  llvm::SmallVector<Family, 0> familiesOf(const Nest &nest, int begin, int end);
  std::optional<Tiling> tryFlat(Family &family, int64_t room, double limit);
  std::optional<Tiling> tryNested(Family &family, int64_t room, double limit);
  const Nest *bodyOf(Family &family, size_t index);

  struct Traced {
    std::shared_ptr<const Loop> loop;
    int64_t factor = 0;
  };
  Traced trace(const LoopChoice &choice);

  const Axes &axes;
  Nest whole;
  int64_t fullEffort, effort = 0;
  /// Equal for nodes that are alike, as in the layers of a transformer.
  std::vector<size_t> signatures;
  std::map<size_t, std::vector<Answer>> answers;
  llvm::DenseMap<std::tuple<int, int, int, int64_t>, Traced> traced;
  size_t tracedNodes = 0;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_SEARCH_H
