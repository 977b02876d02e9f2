// What a call does with buffers, read from the summaries of its callees. Those
// are a fixed point: a function is summarized again whenever a callee changes.

#include "Dialect/Marks.h"
#include "Verify/UseModel.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

UseModel::UseModel(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && !function.isExternal() && !marks::allocator.isOn(op) &&
        !marks::counted.isOn(op)) {
      controls.push_back(std::make_unique<ControlFlow>(function));
      summaries[op].results.resize(function.getNumResults());
    }
    return isa<ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });

  DenseMap<Operation *, SetVector<const ControlFlow *>> callers;
  SetVector<const ControlFlow *> callingIndirectly, work;
  for (const std::unique_ptr<ControlFlow> &control : controls) {
    work.insert(control.get());
    control->function().walk([&](Operation *op) {
      auto call = dyn_cast<CallOpInterface>(op);
      if (call && isa<Value>(call.getCallableForCallee()))
        callingIndirectly.insert(control.get());
      for (NamedAttribute attribute : op->getAttrs()) {
        auto name = dyn_cast<SymbolRefAttr>(attribute.getValue());
        Operation *symbol =
            name ? symbols.lookupNearestSymbolFrom(op, name) : nullptr;
        if (!summaries.contains(symbol))
          continue;
        callers[symbol].insert(control.get());
        if (!call)
          indirectTargets.insert(symbol);
      }
    });
  }
  while (!work.empty()) {
    const ControlFlow *control = work.pop_back_val();
    // A recursive function reads its own summary while the next is made.
    CalleeSummary summary = summaries.at(control->function());
    if (!extendSummary(summary, *control, *this))
      continue;
    summaries[control->function()] = std::move(summary);
    work.insert_range(callers[control->function()]);
    if (indirectTargets.contains(control->function()))
      work.insert_range(callingIndirectly);
  }
  allTasks.emplace(*this);
}

SmallVector<const CalleeSummary *> UseModel::summariesOf(CallOpInterface call,
                                                         bool &external) const {
  SmallVector<const CalleeSummary *> found;
  auto matches = [&](FunctionOpInterface function) {
    return function.getArgumentTypes() == call.getArgOperands().getTypes() &&
           function.getResultTypes() == call->getResultTypes();
  };
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  external = !name && !marks::internal.isOn(call);
  if (!name) {
    for (Operation *target : indirectTargets)
      if (matches(cast<FunctionOpInterface>(target)))
        found.push_back(&summaries.at(target));
    return found;
  }
  auto callee =
      symbols.lookupNearestSymbolFrom<FunctionOpInterface>(call, name);
  external = callee && callee.isExternal();
  if (!external)
    found.push_back(callee && summaries.contains(callee) && matches(callee)
                        ? &summaries.at(callee)
                        : nullptr);
  return found;
}

ReturnedBuffer UseModel::resultOf(OpResult result) const {
  ReturnedBuffer all;
  if (marks::allocator.isOn(result.getOwner())) {
    all.fresh = true;
    return all;
  }
  if (std::optional<CountedRole> role = marks::counted.get(result.getOwner())) {
    all.fresh = role == CountedRole::HandsOver;
    all.foreign = !all.fresh;
    return all;
  }
  auto call = cast<CallOpInterface>(result.getOwner());
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  auto callee =
      name ? symbols.lookupNearestSymbolFrom<FunctionOpInterface>(call, name)
           : nullptr;
  if (callee && callee.isExternal() &&
      marks::lent.isOn(MarkSite::result(callee, result.getResultNumber()))) {
    all.lent = all.foreign = all.offsetBase = true;
    for (auto [number, operand] : llvm::enumerate(call.getArgOperands()))
      if (isMemRef(operand))
        all.arguments.insert(number);
    return all;
  }
  for (const CalleeSummary *summary : summariesOf(call, all.fresh)) {
    all.foreign |= !summary;
    if (!summary)
      continue;
    const ReturnedBuffer &one = summary->results[result.getResultNumber()];
    all.arguments.insert_range(one.arguments);
    all.sameResults.insert_range(one.sameResults);
    all.fresh |= one.fresh;
    all.foreign |= one.foreign;
    all.unmanaged |= one.unmanaged;
    all.offsetBase |= one.offsetBase;
  }
  return all;
}

/// Fills in `use` for a call of the policy's or the DMA engine's function.
static void readAllocatorCall(OpOperand &operand, AllocatorRole role,
                              OperandUse &use) {
  if (role == AllocatorRole::Free) {
    use.frees = true;
  } else if (role == AllocatorRole::DmaStart ||
             role == AllocatorRole::DmaWait) {
    use.reads = true;
    // As with the op itself, the buffer is in use until a wait on the tag.
    SmallVector<Value> memrefs = llvm::filter_to_vector(
        ValueRange(operand.getOwner()->getOperands()), isMemRef);
    if (!memrefs.empty() && memrefs.back() != operand.get())
      use.addresses.push_back(memrefs.back());
  } else {
    // A copy takes its source first.
    use.reads = operand.getOperandNumber() == 0;
    use.overwrites = !use.reads;
  }
}

void UseModel::readCall(OpOperand &operand, OperandUse &use) const {
  auto call = cast<CallOpInterface>(operand.getOwner());
  OperandRange arguments = call.getArgOperands();
  if (std::optional<AllocatorRole> role = marks::allocator.get(call))
    return readAllocatorCall(operand, *role, use);
  use.reads = true;
  if (arguments.empty() || marks::counted.isOn(call))
    return;
  unsigned number =
      operand.getOperandNumber() - arguments.getBeginOperandIndex();
  bool external = false;
  bool isAddressed = false;
  for (const CalleeSummary *summary : summariesOf(call, external)) {
    use.escapes |= !summary || summary->escapingArguments.contains(number);
    use.isKeptOutside |= summary && summary->keptArguments.contains(number);
    isAddressed |= summary && summary->addressedArguments.contains(number);
  }
  for (OpResult result : call->getResults()) {
    Type type = result.getType();
    if (isMemRef(result) && resultOf(result).arguments.contains(number))
      use.maybeViews.push_back(result);
    else if (isAddressed && !isMemRef(result) && !isa<FloatType>(type) &&
             !type.isInteger(1))
      use.addresses.push_back(result);
  }
}
