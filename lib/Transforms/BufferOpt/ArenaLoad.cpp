#include "Transforms/BufferOpt/ArenaLoad.h"

#include "Analysis/Lifetimes.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

static Interval intervalOf(PointRange points) {
  return {points.first, int64_t(points.last) + 1};
}

ArenaLoad::ArenaLoad(const AccessLists &lists, const Policy &policy)
    : policy(policy), layout(DataLayout::closest(lists.graph.function())),
      tree(measure(lists)), firstMaxLoad(tree.maxLoad()) {}

/// Returns the live bytes at each point, and finds `isExact`.
std::vector<int64_t> ArenaLoad::measure(const AccessLists &lists) {
  const FlowGraph &graph = lists.graph;
  Lifetimes lifetimes(graph, lists.pointsTo, lists.ownership);
  auto takesJustItsBytes = [&](unsigned index) {
    const Origin &origin = lists.pointsTo.origins()[index];
    auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
    bool isStatic = alloc && staticBytes(alloc.getType(), layout) &&
                    bytesOf(origin.value) < maxEstimatedBytes;
    bool staysInSight =
        !origin.escapesAt && !origin.freedByCall && origin.tables.empty();
    return isStatic && staysInSight && !alloc.getType().getMemorySpace() &&
           !lifetimes.isPassedOn(index) && !graph.unorderedParentOf(alloc);
  };

  LiveBytes live;
  for (auto [index, origin] : llvm::enumerate(lists.pointsTo.origins())) {
    isExact &= origin.kind != Origin::Kind::Other;
    if (!origin.isOwned() || lifetimes.isReturned(index))
      continue;
    isExact &= takesJustItsBytes(index);
    int64_t bytes = bytesOf(origin.value);
    PointSet lifetime = lifetimes.lifetimeOf(index);
    for (PointRange points : lifetime.ranges())
      live.add(points.first, intervalOf(points).end, bytes);
  }
  isExact &=
      !lists.model.recursive &&
      llvm::none_of(lists.model.callees, [](const FunctionModel *callee) {
        return callee->summary.allocates;
      });
  return live.profile(graph.lastPoint() + 1);
}

int64_t ArenaLoad::bytesOf(Value memref) const {
  auto type = dyn_cast<MemRefType>(memref.getType());
  std::optional<ElementLayout> element =
      type ? elementLayout(type.getElementType(), layout) : std::nullopt;
  if (!element)
    return 0;
  uint64_t alignment = policy.alignmentIn(type.getMemorySpace());
  if (auto alloc = memref.getDefiningOp<memref::AllocOp>())
    alignment = std::max(alignment, alloc.getAlignment().value_or(1));
  return std::min<uint64_t>(
      llvm::alignTo(estimateBytes(type.getShape(), element->stride), alignment),
      maxEstimatedBytes);
}

int64_t ArenaLoad::bytesOf(const TrackedBuffer &buffer) const {
  return buffer.isReturned ? 0 : bytesOf(buffer.owner);
}

void ArenaLoad::add(PointRange points, int64_t bytes) {
  tree.add(intervalOf(points), bytes);
}

int64_t ArenaLoad::maxIn(PointRange points) const {
  return tree.maxIn(intervalOf(points));
}
