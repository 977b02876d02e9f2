#include "Analysis/Sizes/ByteSize.h"
#include "Placement/Decision.h"

using namespace mlir;
using namespace berth;

Facts::Facts(const FunctionModel &model, const CompileOptions &options,
             ArrayRef<Bound> bounds, const LimitsOfCalls &calls,
             SymbolTableCollection &symbols)
    : model(model), options(options), symbols(symbols), graph(*model.graph),
      pointsTo(*model.pointsTo), ownership(graph, pointsTo),
      lifetimes(graph, pointsTo, ownership),
      layout(DataLayout::closest(model.function)),
      extents(graph, bounds, calls),
      usesArena(options.level != OptLevel::O0 && !model.recursive &&
                !pointsTo.isCoroutine()),
      isInner(usesArena && isa<func::FuncOp>(model.function) &&
              model.isOnlyCalledByName()) {}

memref::AllocOp Facts::placeable(unsigned origin,
                                 const Decision &decision) const {
  Value value = pointsTo.origins()[origin].value;
  if (!decision.fates[origin].isManaged() || !extents.of(value))
    return nullptr;
  return value.getDefiningOp<memref::AllocOp>();
}

int64_t Facts::alignmentOf(memref::AllocOp alloc) const {
  MemRefType type = alloc.getType();
  uint64_t asked =
      std::min<uint64_t>(alloc.getAlignment().value_or(1), maxBytes);
  return std::max({int64_t(llvm::PowerOf2Ceil(asked)),
                   options.policy.alignmentIn(type.getMemorySpace()),
                   elementLayout(type.getElementType(), layout)->alignment});
}

Provider Facts::providerIn(Attribute space) const {
  if (isInner)
    return Provider::Caller;
  auto function = dyn_cast<func::FuncOp>(*graph.function());
  if (!function || !function.isPublic())
    return Provider::Heap;
  switch (options.policy.workspaceIn(space)) {
  case Workspace::Argument:
    return Provider::Caller;
  case Workspace::Static:
    return Provider::Global;
  case Workspace::Heap:
    break;
  }
  return Provider::Heap;
}
