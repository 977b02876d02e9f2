// Finds the fastest tile loops with which a graph fits a given *room*, which is
// a limit on its live bytes.
//
// The nodes keep their order, so this is a shortest path over the gaps between
// them: a step is one node or one loop, and may be taken if its live bytes fit.
// A loop gets the fastest tile that fits. If none does, or only a slow one, its
// body is searched in the same way. Few starts are tried for each end, so the
// time is linear in the nodes, and no answer is proven best.

#ifndef BERTH_SCHEDULE_TILE_TILINGSEARCH_H
#define BERTH_SCHEDULE_TILE_TILINGSEARCH_H

#include "Schedule/Tile/TiledBody.h"

#include <map>

namespace berth::schedule {

/// The most nodes that one tile loop spans.
constexpr int maxNodesInLoop = 96;

struct TilePlan {
  /// The outermost loops, in order. A node that is in none runs whole.
  std::vector<TileTree> loops;
  int64_t peak = 0;
  /// The time that the loops add.
  double addedCycles = 0;
};

/// A `limit` here is the time that loops may add, by the estimate of the
/// search.
class TilingSearch {
public:
  /// Each query is tried with a tight limit first, since that prunes most. Once
  /// one try has looked at `effort` nodes, it nests no more loops.
  TilingSearch(const TileableDims &dims, TimeEstimate estimate, int64_t effort);

  TilePlan untiled() const { return {{}, whole.untiledPeak(), 0}; }
  double untiledCycles() const {
    return whole.cyclesOf(whole.begin, whole.end);
  }

  /// Returns the fastest plan that it finds within `room` and below `limit`.
  std::optional<TilePlan> findFastest(int64_t room, double limit);
  /// Returns the plan with the lowest peak that it finds below `limit`. It
  /// looks for no peak below `enough`.
  TilePlan findSmallest(double limit, int64_t enough,
                        llvm::function_ref<void(int64_t peak)> onProgress);
  /// As `findFastest`, for one loop around the nodes from `begin` up to `end`.
  /// The peak is that of those nodes.
  std::optional<TilePlan> findLoop(int begin, int end, int64_t room,
                                   double limit);

private:
  struct TileCandidates;
  /// The result of one query for a loop, which holds for all ranges of nodes
  /// that are alike.
  struct CachedAnswer {
    int64_t room = 0;
    double limit = 0;
    /// The plan, with positions counted from the start of the range.
    std::optional<TilePlan> plan;
  };
  struct CachedTrace {
    std::shared_ptr<const FusedLoop> loop;
    int64_t missingFactor = 0;
  };

  llvm::SmallVector<double> limitsUpTo(double limit) const;
  std::optional<TilePlan> fitGraph(int64_t room, double limit);
  std::optional<TilePlan> fitBody(const TileNest &nest, int64_t room,
                                  double limit);
  std::optional<TilePlan> fitLoop(const TileNest &nest, int begin, int end,
                                  int64_t room, double limit);
  std::optional<TilePlan> fitLoopCached(int begin, int end, int64_t room,
                                        double limit);
  llvm::SmallVector<TileCandidates, 0> candidatesFor(const TileNest &nest,
                                                     int begin, int end);
  std::optional<TilePlan> fitWithoutInnerLoops(TileCandidates &candidates,
                                               int64_t room, double limit);
  std::optional<TilePlan> fitWithInnerLoops(TileCandidates &candidates,
                                            int64_t room, double limit);
  const TileNest *bodyOf(TileCandidates &candidates, size_t index);
  CachedTrace traceCached(const TileChoice &choice);

  const TileableDims &dims;
  TileNest whole;
  int64_t fullEffort, effortLeft = 0;
  /// For each node, a hash that is equal for nodes that are alike, as in the
  /// layers of a transformer.
  std::vector<size_t> signatures;
  std::map<size_t, std::vector<CachedAnswer>> answers;
  llvm::DenseMap<std::tuple<int, int, int, int64_t>, CachedTrace> traces;
  /// The size of `traces`, in nodes.
  size_t tracedNodes = 0;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_TILE_TILINGSEARCH_H
