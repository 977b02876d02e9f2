// Chooses the tiles of a band, which is a loop and those perfectly nested in
// it.
//
// The tile loops go around the band in any order, and its own loops keep
// theirs. A dependence that loop p carries may run backward in an inner loop q.
// Then q is tiled only inside tiles of p that have one iteration. So each
// element sees its loads and stores in their order, and sums keep every bit.
//
// A group is staged just inside the last tile loop that moves its box. Sizes
// grow greedily, by the gain for each byte, and are then traded in pairs.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_BAND_H
#define BERTH_TRANSFORMS_AFFINESTAGING_BAND_H

#include "Transforms/AffineStaging/Decision.h"

namespace berth::staging {

struct Tiling {
  llvm::SmallVector<Level, 1> levels;
  /// What its buffers and tags take while the innermost body runs.
  int64_t bytes = 0;
  double cost = 0;
};

/// `loop` and the loops that can be tiled with it, from the outermost.
llvm::SmallVector<const Node *> bandAt(const Nest &nest, const Node &loop);

class Band {
public:
  /// With `inTiles`, accesses are grouped as suits small tiles, and else as
  /// suits none.
  Band(const Nest &nest, Dependences &dependences, const Node &loop,
       llvm::ArrayRef<unsigned> accesses, bool inTiles);

  llvm::ArrayRef<Group> groups() const { return allGroups; }
  /// With tiles of one iteration. None if that has no bound.
  std::optional<int64_t> leastBytes(unsigned group);
  /// None if those groups do not fit together.
  std::optional<Tiling> choose(llvm::ArrayRef<unsigned> groups, Room room);

private:
  /// For each loop; 0 where it is not tiled.
  using Sizes = llvm::SmallVector<int64_t, 8>;
  enum class Overlap { None, Innermost, All };
  struct Choice {
    Sizes sizes;
    llvm::SmallVector<unsigned, 8> order;
    Overlap overlap = Overlap::None;
    /// What `weigh` finds. The bytes are as if each box were at its largest.
    int64_t peak = INT64_MAX;
    double cost = HUGE_VAL, bytes = HUGE_VAL;
  };

  /// The tile loops of a choice, from the outermost.
  struct TileLoops {
    llvm::SmallVector<unsigned, 8> loops;
    /// How many tiles each typically has.
    llvm::SmallVector<double, 8> tiles;
    /// Empty unless a tiling is to be made.
    llvm::SmallVector<Bounds, 0> ranges;
  };
  /// A group, with its footprint in one tile.
  using Member = std::pair<unsigned, const Footprint *>;
  /// The sum over some levels, from the outermost.
  struct Tally {
    int64_t live = 0, peak = 0;
    double cost = 0, bytes = 0;
  };

  void findReversals();
  void findLadder(unsigned loop);
  Scope scopeOf(const Sizes &sizes) const;
  const Footprint *footprintOf(unsigned group, Sizes sizes);
  bool isRegular(unsigned loop) const;
  double tilesOf(unsigned loop, Sizes outer, int64_t size, Bounds *range);
  bool mayOverlap(unsigned group, const Footprint &footprint,
                  llvm::ArrayRef<unsigned> loops, const Sizes &sizes) const;
  bool listTileLoops(const Choice &choice, bool withRanges, TileLoops &tiled);
  size_t countOverlapped(llvm::ArrayRef<Member> members,
                         llvm::ArrayRef<unsigned> own,
                         const Sizes &sizes) const;
  void addLevel(llvm::ArrayRef<Member> members, llvm::ArrayRef<unsigned> around,
                llvm::ArrayRef<double> tiles, size_t overlapped,
                const Sizes &sizes, Tally &tally, Level *level) const;
  void weigh(Choice &choice, Tiling *tiling = nullptr);
  Choice resized(Choice choice, unsigned loop, int64_t size);
  Choice grow(Choice choice);
  Choice trade(Choice choice);

  const Nest &nest;
  Dependences &dependences;
  const Node &root;
  llvm::SmallVector<Variable> loops;
  llvm::SmallVector<Bounds, 0> hulls;
  /// The sizes to try for each loop, rising to 0.
  llvm::SmallVector<Sizes> ladders;
  /// By outer loop: the inner ones in which what it carries may run backward.
  llvm::SmallVector<llvm::SmallBitVector> reverses;
  std::vector<Group> allGroups;
  /// By group: the loops that move its box.
  llvm::SmallVector<llvm::SmallBitVector> movers;
  std::map<std::pair<unsigned, Sizes>, std::optional<Footprint>> footprints;
  std::map<std::pair<unsigned, Sizes>, std::pair<Bounds, double>> spans;

  /// What `choose` was asked.
  llvm::ArrayRef<unsigned> chosen;
  Room room;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_BAND_H
