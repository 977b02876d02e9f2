#include "Transforms/AffineStaging/ReferenceGroups.h"

#include "Transforms/AffineStaging/Footprint.h"

#include <set>

using namespace mlir;
using namespace berth::staging;

/// How many stores before a load are tested for covering it.
constexpr unsigned maxCoveringStores = 8;
/// Past this many groups of one array, groups are merged whatever that costs.
constexpr size_t maxGroupsPerArray = 64;

/// Whether each element that `load` reads has been written by `store`, which
/// precedes it, in the same iteration of their common loops.
static bool coversLoad(const NestModel &model, const ArrayAccess &store,
                       const ArrayAccess &load) {
  // The ancestors of the two in the innermost block that holds both.
  Operation *aroundStore = store.op;
  while (!aroundStore->getBlock()->findAncestorOpInBlock(*load.op))
    aroundStore = aroundStore->getParentOp();
  if (aroundStore->isAncestor(load.op))
    return false;
  IterationDomain domain(model, model.points.at(aroundStore));
  std::optional<StridedBox> written =
      domain.exactBoxOf(store, elementOf(store));
  return written && domain.contains(*written, domain.boxOf(load));
}

/// Returns the element of `store`, widened along one dimension by those of
/// `stores` that are in its block and follow it at a constant stride.
static StridedBox widenByNeighbours(const NestModel &model,
                                    const ArrayAccess &store,
                                    ArrayRef<unsigned> stores) {
  StridedBox box = elementOf(store);
  for (auto [index, dimension] : llvm::enumerate(box)) {
    std::set<int64_t> offsets;
    for (unsigned access : stores) {
      const ArrayAccess &other = model.accesses[access];
      SmallVector<NestExpr, 4> aligned = other.subscripts;
      aligned[index] = dimension.phase;
      std::optional<int64_t> offset =
          (other.subscripts[index] - dimension.phase).asConstant();
      if (offset && aligned == store.subscripts &&
          other.op->getBlock() == store.op->getBlock())
        offsets.insert(*offset);
    }
    auto next = offsets.upper_bound(0);
    if (next == offsets.end())
      continue;
    dimension.stride = *next;
    int64_t last = *next;
    while (offsets.contains(last + dimension.stride))
      last += dimension.stride;
    dimension.range.upper = {dimension.phase + last};
    break;
  }
  return box;
}

/// Whether the subscripts of two accesses differ only by constants.
static bool areUniformlyGenerated(const ArrayAccess &a, const ArrayAccess &b) {
  return llvm::all_of_zip(a.subscripts, b.subscripts,
                          [](const NestExpr &x, const NestExpr &y) {
                            return x.terms() == y.terms();
                          });
}

namespace {
/// Groups the accesses of one array. Each starts in a cluster of its own, and
/// clusters are merged until no merge pays or is forced.
class ReferenceGrouper {
public:
  ReferenceGrouper(Dependences &dependences, ArrayRef<NestNode> siblings,
                   const IterationDomain &sample, MergeRule rule,
                   unsigned array)
      : model(sample.model()), dependences(dependences), sample(sample),
        whole(model, siblings.front().point), depth(siblings.front().depth),
        rule(rule), array(array) {}

  void group(ArrayRef<unsigned> accesses, std::vector<ReferenceGroup> &groups) {
    for (const std::vector<AccessCluster> &uniform :
         findUniformClasses(accesses))
      addTogetherOrApart(uniform);
    mergeWhere([&](AccessCluster &, AccessCluster &) {
      return clusters.size() > maxGroupsPerArray;
    });
    // A forced merge makes a box larger, so that further merges may pay.
    for (bool wasForced = true; wasForced;) {
      mergeWhere([&](AccessCluster &a, AccessCluster &b) {
        return mergePays(volumeOf(sample.unite(a.box, b.box)),
                         volumeOf(a.box) + volumeOf(b.box));
      });
      wasForced = mergeWhere([&](AccessCluster &a, AccessCluster &b) {
        bool mustMerge = areDependent(a, b);
        a.isForced |= mustMerge;
        return mustMerge;
      });
    }
    for (AccessCluster &cluster : clusters)
      groups.push_back(makeGroup(cluster));
  }

private:
  struct AccessCluster {
    SmallVector<unsigned> accesses;
    /// What the accesses touch in the sample.
    StridedBox box;
    /// What the stores write in all iterations.
    std::optional<StridedBox> written;
    bool isForced = false;
  };

  const ArrayAccess &firstAccessOf(const AccessCluster &cluster) const {
    return model.accesses[cluster.accesses.front()];
  }

  double volumeOf(const StridedBox &box) const {
    return maxElementsOf(box, model.arrays[array], sample);
  }

  bool mergePays(double together, double apart) const {
    if (together == HUGE_VAL)
      return false;
    return rule == MergeRule::IfSmaller ? together < apart : together <= apart;
  }

  void merge(AccessCluster &into, const AccessCluster &from) const {
    into.accesses.append(from.accesses);
    into.box = sample.unite(into.box, from.box);
    if (from.written && into.written)
      into.written = whole.unite(*into.written, *from.written);
    else if (from.written)
      into.written = from.written;
    into.isForced |= from.isForced;
  }

  /// Returns whether it merged any pair.
  bool
  mergeWhere(function_ref<bool(AccessCluster &, AccessCluster &)> shouldMerge) {
    size_t before = clusters.size();
    for (size_t i = 0; i < clusters.size(); ++i) {
      for (size_t j = i + 1; j < clusters.size();) {
        if (shouldMerge(clusters[i], clusters[j])) {
          merge(clusters[i], clusters[j]);
          clusters.erase(clusters.begin() + j);
        } else {
          ++j;
        }
      }
    }
    return clusters.size() < before;
  }

  /// Returns a cluster for each distinct list of subscripts, in classes whose
  /// members are uniformly generated.
  std::vector<std::vector<AccessCluster>>
  findUniformClasses(ArrayRef<unsigned> accesses) const {
    std::vector<std::vector<AccessCluster>> classes;
    for (unsigned index : accesses) {
      const ArrayAccess &access = model.accesses[index];
      AccessCluster cluster{{index}, sample.boxOf(access), {}};
      if (access.isWrite)
        cluster.written = whole.boxOf(access);
      auto members =
          llvm::find_if(classes, [&](std::vector<AccessCluster> &others) {
            return areUniformlyGenerated(firstAccessOf(others.front()), access);
          });
      if (members == classes.end()) {
        classes.push_back({cluster});
        continue;
      }
      auto same = llvm::find_if(*members, [&](const AccessCluster &member) {
        return firstAccessOf(member).subscripts == access.subscripts;
      });
      if (same == members->end())
        members->push_back(cluster);
      else
        merge(*same, cluster);
    }
    return classes;
  }

  /// A class is tried as a whole because the accesses of an unrolled loop fill
  /// a box together, though no two of them do.
  void addTogetherOrApart(ArrayRef<AccessCluster> uniform) {
    AccessCluster together = uniform.front();
    double apart = volumeOf(together.box);
    for (const AccessCluster &member : uniform.drop_front()) {
      merge(together, member);
      apart += volumeOf(member.box);
    }
    if (mergePays(volumeOf(together.box), apart))
      clusters.push_back(together);
    else
      llvm::append_range(clusters, uniform);
  }

  bool hasFlowDependence(const AccessCluster &from, const AccessCluster &to) {
    for (unsigned store : from.accesses)
      if (model.accesses[store].isWrite)
        for (unsigned load : to.accesses)
          if (!model.accesses[load].isWrite &&
              dependences.mayDepend(store, load, depth))
            return true;
    return false;
  }

  /// Whether separate buffers for the two could give a wrong result.
  bool areDependent(const AccessCluster &a, const AccessCluster &b) {
    ArrayRef<VariableId> loops = firstAccessOf(a).loops;
    bool writeBacksMeet = a.written && b.written &&
                          dependences.mayIntersect(*a.written, *b.written,
                                                   loops.take_front(depth));
    return writeBacksMeet || hasFlowDependence(a, b) || hasFlowDependence(b, a);
  }

  ReferenceGroup makeGroup(AccessCluster &cluster) const {
    llvm::sort(cluster.accesses);
    ReferenceGroup group;
    group.array = array;
    group.accesses = cluster.accesses;
    group.written = cluster.written.value_or(StridedBox());
    group.isForcedByDependence = cluster.isForced;
    group.isPrivate = model.arrays[array].isPrivate && !depth &&
                      cluster.accesses == model.arrays[array].accesses;
    SmallVector<unsigned> stores;
    for (unsigned index : cluster.accesses) {
      const ArrayAccess &access = model.accesses[index];
      auto covers = [&](unsigned store) {
        return coversLoad(model, model.accesses[store], access);
      };
      if (access.isWrite)
        stores.push_back(index);
      else if (llvm::none_of(ArrayRef(stores).take_back(maxCoveringStores),
                             covers))
        group.upwardExposedLoads.push_back(index);
    }
    for (unsigned store : stores)
      group.stores.push_back(
          {store, widenByNeighbours(model, model.accesses[store], stores)});
    return group;
  }

  const NestModel &model;
  Dependences &dependences;
  const IterationDomain &sample;
  IterationDomain whole;
  /// The number of loops around the siblings.
  unsigned depth;
  MergeRule rule;
  unsigned array;
  std::vector<AccessCluster> clusters;
};
} // namespace

std::vector<ReferenceGroup> berth::staging::findReferenceGroups(
    Dependences &dependences, ArrayRef<NestNode> siblings,
    ArrayRef<unsigned> accesses, const IterationDomain &sample,
    MergeRule rule) {
  const NestModel &model = sample.model();
  std::map<unsigned, SmallVector<unsigned>> byArray;
  for (unsigned access : accesses)
    if (model.arrayOf(access).obstacle.empty())
      byArray[model.accesses[access].array].push_back(access);
  std::vector<ReferenceGroup> groups;
  for (const auto &[array, ofArray] : byArray)
    ReferenceGrouper(dependences, siblings, sample, rule, array)
        .group(ofArray, groups);
  return groups;
}
