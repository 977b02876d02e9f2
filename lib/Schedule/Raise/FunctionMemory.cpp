#include "Schedule/Raise/FunctionMemory.h"

#include "Analysis/Lifetimes.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

FunctionMemory::FunctionMemory(const FunctionModel &model, const Policy &policy)
    : flow(*model.graph), pointsTo(*model.pointsTo),
      layout(DataLayout::closest(model.function)),
      alignment(policy.alignmentIn({})) {
  Ownership ownership(flow, pointsTo);
  LiveBytes live;
  Lifetimes analysis(flow, pointsTo, ownership);
  int64_t total = 0;
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    lifetimes.push_back(origin.isOwned() ? analysis.lifetimeOf(index)
                                         : PointSet());
    int64_t size = origin.isOwned() ? bytesOf(origin.value) : 0;
    total += size;
    if (total > maxBytes)
      break;
    for (PointRange range : lifetimes.back().ranges())
      live.add(range.first, range.last + 1, size);
  }
  lifetimes.resize(pointsTo.origins().size());
  isHuge = total > maxBytes;
  liveBytes = live.profile(flow.lastPoint() + 2);
}

int64_t FunctionMemory::bytesOf(Value buffer) const {
  if (cast<BaseMemRefType>(buffer.getType()).getMemorySpace())
    return 0;
  return llvm::alignTo(staticBytes(buffer.getType(), layout).value_or(0),
                       alignment);
}

const PointSet *FunctionMemory::lifetimeOf(Value root) const {
  const OriginSet &origins = pointsTo.originsOf(root);
  if (origins.count() != 1)
    return nullptr;
  const Origin &origin = pointsTo.origins()[origins.front()];
  return origin.isOwned() && origin.value == root ? &lifetimes[origins.front()]
                                                  : nullptr;
}

Attribute FunctionMemory::constantIn(Value root) const {
  const OriginSet &origins = pointsTo.originsOf(root);
  if (origins.count() != 1)
    return {};
  memref::GlobalOp global = pointsTo.origins()[origins.front()].global;
  return global ? global.getConstantInitValue() : nullptr;
}
