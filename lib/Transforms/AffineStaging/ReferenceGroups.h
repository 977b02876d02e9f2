// Partitions the accesses of a part of a nest into *reference groups*. The
// accesses of a group are to one array, and share one scratchpad buffer.
//
// Two groups of one array are independent in that part: neither reads what the
// other wrote there, and the boxes that they write back are disjoint. So each
// may be staged at any depth, or not at all, whatever becomes of the other.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_REFERENCEGROUPS_H
#define BERTH_TRANSFORMS_AFFINESTAGING_REFERENCEGROUPS_H

#include "Transforms/AffineStaging/Dependences.h"

namespace berth::staging {

struct ReferenceGroup {
  struct GroupedStore {
    unsigned access = 0;
    /// What this store and its neighbours, such as those of an unrolled loop,
    /// write in one execution of their block.
    StridedBox perIteration;
  };

  unsigned array = 0;
  /// The accesses, in ascending order.
  llvm::SmallVector<unsigned> accesses;
  /// The loads that may read what the array held on entry.
  llvm::SmallVector<unsigned> upwardExposedLoads;
  llvm::SmallVector<GroupedStore, 1> stores;
  /// A box that has all that the stores write, over all tiles.
  StridedBox written;
  /// Whether a dependence forced accesses together that lie far apart.
  bool isForcedByDependence = false;
  /// Whether the group has all accesses of a private array, outside any loop.
  bool isPrivate = false;
};

/// When accesses share a buffer although no dependence forces them to.
enum class MergeRule {
  /// One box for them has no more elements than their own boxes together.
  IfNoLarger,
  /// One box for them has fewer elements than their own boxes together.
  IfSmaller,
};

/// Groups `accesses`, which lie in `siblings`. Boxes are measured in `sample`,
/// which is all of the siblings or a tile of them. An access to an array that
/// cannot be staged is in no group.
std::vector<ReferenceGroup>
findReferenceGroups(Dependences &dependences, llvm::ArrayRef<NestNode> siblings,
                    llvm::ArrayRef<unsigned> accesses,
                    const IterationDomain &sample, MergeRule rule);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_REFERENCEGROUPS_H
