#include "Placement/Analyse/FunctionAnalyses.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

FunctionAnalyses::FunctionAnalyses(const FunctionModel &model,
                                   const CompileOptions &options,
                                   SymbolTableCollection &symbols,
                                   ArrayRef<Bound> bounds,
                                   const CallResultSizes *calls)
    : model(model), options(options), symbols(symbols), graph(*model.graph),
      pointsTo(*model.pointsTo), ownership(graph, pointsTo),
      lifetimes(graph, pointsTo, ownership),
      layout(DataLayout::closest(model.function)),
      sizes(model.function, bounds, calls), reservations(graph, sizes, layout),
      usesArena(options.level != OptLevel::O0 && !model.recursive &&
                !pointsTo.isCoroutine()),
      isInternal(usesArena && isa<func::FuncOp>(model.function) &&
                 model.isOnlyCalledByName()) {}

int64_t FunctionAnalyses::alignmentOf(memref::AllocOp alloc) const {
  MemRefType type = alloc.getType();
  uint64_t requested =
      std::min<uint64_t>(alloc.getAlignment().value_or(1), maxBytes);
  return std::max({int64_t(llvm::PowerOf2Ceil(requested)),
                   options.policy.alignmentIn(type.getMemorySpace()),
                   elementLayout(type.getElementType(), layout)->alignment});
}

ArenaProvider FunctionAnalyses::providerIn(Attribute memorySpace) const {
  if (isInternal)
    return ArenaProvider::Caller;
  auto function = dyn_cast<func::FuncOp>(*graph.function());
  if (!function || !function.isPublic())
    return ArenaProvider::Heap;
  switch (options.policy.workspaceIn(memorySpace)) {
  case Workspace::Argument:
    return ArenaProvider::Caller;
  case Workspace::Static:
    return ArenaProvider::Global;
  case Workspace::Heap:
    return ArenaProvider::Heap;
  }
  llvm_unreachable("every kind of workspace has a provider");
}

SmallVector<OpOperand *> FunctionAnalyses::returnedMemRefs() const {
  SmallVector<OpOperand *> returned;
  for (Operation *op : graph.ops())
    if (graph.isReturn(op))
      for (OpOperand &use : op->getOpOperands())
        if (isMemRef(use.get()))
          returned.push_back(&use);
  return returned;
}
