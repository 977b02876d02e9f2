// Decides where in a draft each access is staged, at the least cost.
//
// At a loop, it either tiles the band there and stages some groups, or goes
// deeper. Among siblings, it keeps groups resident over a stretch of them where
// that pays, by dynamic programming over the stretches. Whatever is not staged
// at one depth is decided further in, with the room that is left.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_DECIDE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_DECIDE_H

#include "Transforms/AffineStaging/Band.h"

namespace berth::staging {

/// A decision points into the decider that made it.
class Decider {
public:
  explicit Decider(const Nest &nest) : nest(nest), dependences(nest) {}

  Decision decide(Room room);

private:
  /// Those that are not yet staged, in their order.
  using Accesses = std::vector<unsigned>;
  using Shared = std::shared_ptr<const Decision>;

  Decision inBlock(llvm::ArrayRef<Node> nodes, Room room, const Accesses &open);
  Decision eachOf(llvm::ArrayRef<Node> nodes, Room room, const Accesses &open);
  Decision across(llvm::ArrayRef<Node> nodes, Room room, const Accesses &open);
  Shared at(const Node &node, Room room, const Accesses &open);
  Decision within(const Node &node, Room room, const Accesses &open);
  bool tile(const Node &node, Band &band, Room room, const Accesses &open,
            Decision &best);

  struct Resident {
    Group group;
    Footprint footprint;
  };

  const Nest &nest;
  Dependences dependences;
  std::map<std::tuple<const Node *, int64_t, Accesses>, Shared> decisions;
  std::map<std::tuple<const Node *, bool, Accesses>, std::optional<Band>> bands;
  std::map<std::tuple<const Node *, size_t, Accesses>, std::vector<Resident>>
      residents;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_DECIDE_H
