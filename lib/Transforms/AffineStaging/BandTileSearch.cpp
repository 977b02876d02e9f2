#include "Transforms/AffineStaging/BandTileSearch.h"

using namespace mlir;
using namespace berth::staging;

/// How often the search goes through all pairs of loops.
constexpr int maxPairRounds = 4;

namespace {
class BandTileSearch {
public:
  BandTileSearch(LoopBand &band, ArrayRef<unsigned> groups,
                 ScratchpadCapacity capacity)
      : band(band), groups(groups), capacity(capacity),
        evaluator(band, groups, capacity), numLoops(band.loops().size()) {}

  std::optional<BandTiling> search() {
    SmallVector<BandLoopOrder> orders = listOrders();
    CostedChoice best;
    // If all fits at once, nothing is moved twice. No tiling may move more.
    BandTileChoice whole{BandTileSizes(numLoops, untiled), orders.front()};
    if (CostedChoice once{whole, evaluator.costOf(whole)}; fits(once))
      best = std::move(once);
    double maxBytesMoved = best.cost.maxBytesMoved;
    auto consider = [&](const CostedChoice &other) {
      if (beats(other, best) &&
          !isCheaper(maxBytesMoved, other.cost.maxBytesMoved))
        best = other;
    };

    for (MultiBufferedLevels multiBuffered :
         {MultiBufferedLevels::None, MultiBufferedLevels::Innermost,
          MultiBufferedLevels::All}) {
      CostedChoice bestGrown;
      for (const BandLoopOrder &order : orders) {
        CostedChoice smallest = withSmallestTiles(order, multiBuffered);
        if (!fits(smallest))
          continue;
        CostedChoice grown = growGreedily(std::move(smallest));
        consider(grown);
        if (beats(grown, bestGrown))
          bestGrown = std::move(grown);
      }
      if (fits(bestGrown))
        consider(improveInPairs(std::move(bestGrown)));
    }
    if (!fits(best))
      return std::nullopt;
    return evaluator.tilingOf(best.choice);
  }

private:
  using BandLoopOrder = decltype(BandTileChoice::order);
  struct CostedChoice {
    BandTileChoice choice;
    BandCost cost;
  };

  bool fits(const CostedChoice &costed) const {
    return costed.cost.peakBytes <= capacity.bytes;
  }
  bool beats(const CostedChoice &a, const CostedChoice &b) const {
    return fits(a) && isCheaper(a.cost.cycles, b.cost.cycles);
  }

  /// Returns the order of the text, and for each group the order that has the
  /// loops which do not move it innermost, so that it is fetched least often.
  SmallVector<BandLoopOrder> listOrders() const {
    BandLoopOrder asWritten = llvm::to_vector<8>(llvm::seq(numLoops));
    SmallVector<BandLoopOrder> orders{asWritten};
    for (unsigned group : groups) {
      BandLoopOrder order;
      for (bool moves : {true, false})
        for (unsigned loop : asWritten)
          if (band.movesGroup(loop, group) == moves)
            order.push_back(loop);
      if (!llvm::is_contained(orders, order))
        orders.push_back(order);
    }
    return orders;
  }

  /// Leaves untiled each loop that the dependences do not allow to be tiled,
  /// and evaluates the result.
  CostedChoice legalize(BandTileChoice choice) {
    BandTileSizes outerSizes(numLoops, untiled);
    for (unsigned loop : choice.order)
      if (band.mayTile(loop, outerSizes))
        outerSizes[loop] = choice.sizes[loop];
    choice.sizes = std::move(outerSizes);
    BandCost cost = evaluator.costOf(choice);
    return {std::move(choice), cost};
  }

  CostedChoice withSmallestTiles(const BandLoopOrder &order,
                                 MultiBufferedLevels multiBuffered) {
    BandTileChoice choice{{}, order, multiBuffered};
    for (unsigned loop = 0; loop < numLoops; ++loop)
      choice.sizes.push_back(band.tileCandidatesOf(loop).front());
    return legalize(std::move(choice));
  }

  CostedChoice withSize(const CostedChoice &from, unsigned loop, int64_t size) {
    BandTileChoice choice = from.choice;
    choice.sizes[loop] = size;
    return legalize(std::move(choice));
  }

  /// Returns the one larger tile size that gains the most for each byte that it
  /// adds, if any gains. It tries 1, 2, 4, ... candidates ahead in each loop.
  std::optional<CostedChoice> findBestGrowth(const CostedChoice &current) {
    std::optional<CostedChoice> best;
    double bestGain = 0;
    for (unsigned loop = 0; loop < numLoops; ++loop) {
      ArrayRef<int64_t> candidates = band.tileCandidatesOf(loop);
      size_t start = llvm::find(candidates, current.choice.sizes[loop]) -
                     candidates.begin();
      for (size_t step = 1, next = start; next + 1 < candidates.size();
           step *= 2) {
        next = std::min(start + step, candidates.size() - 1);
        CostedChoice grown = withSize(current, loop, candidates[next]);
        if (!beats(grown, current))
          continue;
        int64_t addedBytes = grown.cost.peakBytes - current.cost.peakBytes;
        double gain = (current.cost.cycles - grown.cost.cycles) /
                      double(std::max<int64_t>(addedBytes, 1));
        if (gain > bestGain) {
          best = std::move(grown);
          bestGain = gain;
        }
      }
    }
    return best;
  }

  CostedChoice growGreedily(CostedChoice current) {
    while (std::optional<CostedChoice> grown = findBestGrowth(current))
      current = std::move(*grown);
    return current;
  }

  /// Returns `from` with the largest tile of `loop` that fits, if one does.
  CostedChoice withLargestSize(const CostedChoice &from, unsigned loop) {
    ArrayRef<int64_t> candidates = band.tileCandidatesOf(loop);
    const int64_t *end = llvm::partition_point(candidates, [&](int64_t size) {
      return fits(withSize(from, loop, size));
    });
    if (end == candidates.begin())
      return {};
    return withSize(from, loop, *std::prev(end));
  }

  /// Gives one loop any other size, and a second the largest that then fits.
  CostedChoice improveInPairs(CostedChoice current) {
    for (int round = 0; round < maxPairRounds; ++round) {
      CostedChoice best = current;
      auto consider = [&](const CostedChoice &other) {
        if (beats(other, best))
          best = other;
      };
      for (unsigned first = 0; first < numLoops; ++first) {
        for (int64_t size : band.tileCandidatesOf(first)) {
          CostedChoice changed = withSize(current, first, size);
          consider(changed);
          for (unsigned second = 0; second < numLoops; ++second)
            if (second != first)
              consider(withLargestSize(changed, second));
        }
      }
      if (best.choice.sizes == current.choice.sizes)
        break;
      current = std::move(best);
    }
    return current;
  }

  LoopBand &band;
  ArrayRef<unsigned> groups;
  ScratchpadCapacity capacity;
  BandEvaluator evaluator;
  unsigned numLoops;
};
} // namespace

std::optional<BandTiling>
berth::staging::searchBandTiling(LoopBand &band, ArrayRef<unsigned> groups,
                                 ScratchpadCapacity capacity) {
  return BandTileSearch(band, groups, capacity).search();
}
