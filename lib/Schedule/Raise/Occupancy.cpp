#include "Schedule/Raise/Occupancy.h"

#include "Analysis/Lifetimes.h"
#include "Analysis/Sizes/ByteSize.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static bool isPromisedApart(const Origin &origin) {
  if (origin.kind != Origin::Kind::Argument)
    return origin.isOwned() || origin.kind == Origin::Kind::Other;
  auto argument = cast<BlockArgument>(origin.value);
  return cast<FunctionOpInterface>(argument.getOwner()->getParentOp())
             .getArgAttr(argument.getArgNumber(), "llvm.noalias") != nullptr;
}

Occupancy::Occupancy(const FunctionModel &model, const Policy &policy)
    : flow(*model.graph), pointsTo(*model.pointsTo),
      layout(DataLayout::closest(model.function)),
      alignment(policy.alignmentIn({})),
      loads(flow.segments().back().points.last + 2) {
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    if (origin.isConstant())
      constants.set(index);
    else if (!isPromisedApart(origin) || origin.isExposed())
      foreign.set(index);
  }
  Ownership ownership(flow, pointsTo);
  Lifetimes lifetimes(flow, pointsTo, ownership);
  int64_t total = 0;
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    lives.push_back(origin.isOwned() ? lifetimes.of(index) : PointSet());
    int64_t size = origin.isOwned() ? bytesOf(origin.value) : 0;
    total += size;
    if (total > maxBytes)
      break;
    for (PointRange range : lives.back().ranges()) {
      loads[range.first] += size;
      loads[range.last + 1] -= size;
    }
  }
  lives.resize(pointsTo.origins().size());
  isHuge = total > maxBytes;
  std::partial_sum(loads.begin(), loads.end(), loads.begin());
}

int64_t Occupancy::bytesOf(Value buffer) const {
  if (cast<BaseMemRefType>(buffer.getType()).getMemorySpace())
    return 0;
  return llvm::alignTo(staticBytes(buffer.getType(), layout).value_or(0),
                       alignment);
}

const PointSet *Occupancy::lifeOf(Value root) const {
  const OriginSet &origins = pointsTo.originsOf(root);
  if (origins.count() != 1)
    return nullptr;
  const Origin &origin = pointsTo.origins()[origins.front()];
  return origin.isOwned() && origin.value == root ? &lives[origins.front()]
                                                  : nullptr;
}

Attribute Occupancy::constantIn(Value root) const {
  const OriginSet &origins = pointsTo.originsOf(root);
  if (origins.count() != 1)
    return {};
  memref::GlobalOp global = pointsTo.origins()[origins.front()].global;
  return global ? global.getConstantInitValue() : nullptr;
}

Reach Occupancy::reachOf(Value root) const {
  Reach reach{pointsTo.originsOf(root)};
  reach.origins.subtract(constants);
  reach.isForeign = reach.origins.intersects(foreign);
  return reach;
}

bool Reach::mayOverlap(const Reach &other) const {
  return (isForeign && other.isForeign) || origins.intersects(other.origins);
}

void Reach::add(const Reach &other) {
  origins |= other.origins;
  isForeign |= other.isForeign;
}
