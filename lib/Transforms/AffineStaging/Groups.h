// Which accesses of a scope share a staging buffer.
//
// Two groups of one array are independent in their scope: neither reads what
// the other wrote there, and the boxes that they write back do not meet. So
// each may be staged at any depth, or not at all, whatever becomes of the
// other.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_GROUPS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_GROUPS_H

#include "Transforms/AffineStaging/Dependences.h"

namespace berth::staging {

struct Group {
  struct Store {
    unsigned access = 0;
    /// What it and its neighbours write in one run of their block.
    Box start;
  };

  unsigned array = 0;
  llvm::SmallVector<unsigned> accesses;
  /// The loads that may see what the array held on entry to the scope.
  llvm::SmallVector<unsigned> needy;
  llvm::SmallVector<Store, 1> stores;
  /// It holds all that they write.
  Box written;
  /// Whether dependences joined accesses that lie apart.
  bool isForced = false;
  /// Whether its elements mean nothing outside the scope.
  bool isPrivate = false;
};

/// Groups `accesses`, which lie in `nodes`. Those that need no more room
/// together than apart in `probe` are joined, or with `needsGain` those that
/// need less.
std::vector<Group> findGroups(Dependences &dependences,
                              llvm::ArrayRef<Node> nodes,
                              llvm::ArrayRef<unsigned> accesses,
                              const Scope &probe, bool needsGain);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_GROUPS_H
