// Sums up what a call of each function does with buffers, by repeating over the
// functions whose callees changed until nothing more is learnt.

#include "Dialect/Marks.h"
#include "Verify/Step.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

Uses::Uses(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && !function.isExternal() && !marks::allocator.isOn(op) &&
        !marks::counted.isOn(op)) {
      controls.push_back(std::make_unique<Control>(function));
      summaries[op].results.resize(function.getNumResults());
    }
    return isa<ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });

  DenseMap<Operation *, SetVector<const Control *>> callers;
  SetVector<const Control *> callingIndirectly, work;
  for (const std::unique_ptr<Control> &control : controls) {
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
    const Control *control = work.pop_back_val();
    if (!summarize(*control))
      continue;
    work.insert_range(callers[control->function()]);
    if (indirectTargets.contains(control->function()))
      work.insert_range(callingIndirectly);
  }
  allTasks.emplace(*this);
}

/// A null entry stands for a callee whose body is not ours to read.
SmallVector<const Uses::Summary *> Uses::summariesOf(CallOpInterface call,
                                                     bool &external) const {
  SmallVector<const Summary *> found;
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

Returned Uses::of(OpResult result) const {
  Returned all;
  if (marks::allocator.isOn(result.getOwner())) {
    all.fresh = true;
    return all;
  }
  if (auto role =
          result.getOwner()->getAttrOfType<StringAttr>(marks::counted)) {
    (role == marks::handsOver ? all.fresh : all.foreign) = true;
    return all;
  }
  auto call = cast<CallOpInterface>(result.getOwner());
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  auto callee =
      name ? symbols.lookupNearestSymbolFrom<FunctionOpInterface>(call, name)
           : nullptr;
  if (callee && callee.isExternal() &&
      callee.getResultAttr(result.getResultNumber(), marks::lent)) {
    all.lent = all.foreign = all.moved = true;
    for (auto [number, operand] : llvm::enumerate(call.getArgOperands()))
      if (isMemRef(operand))
        all.arguments.insert(number);
    return all;
  }
  for (const Summary *summary : summariesOf(call, all.fresh)) {
    all.foreign |= !summary;
    if (!summary)
      continue;
    const Returned &one = summary->results[result.getResultNumber()];
    all.arguments.insert_range(one.arguments);
    all.twins.insert_range(one.twins);
    all.fresh |= one.fresh;
    all.foreign |= one.foreign;
    all.unmanaged |= one.unmanaged;
    all.moved |= one.moved;
  }
  return all;
}

void Uses::ofCall(OpOperand &operand, Use &use) const {
  auto call = cast<CallOpInterface>(operand.getOwner());
  OperandRange arguments = call.getArgOperands();
  if (auto role = call->getAttrOfType<StringAttr>(marks::allocator)) {
    if (role == marks::starts || role == marks::waits) {
      use.reads = true;
      // As with the op itself, the buffer is in use until a wait on the tag.
      SmallVector<Value> memrefs = llvm::filter_to_vector(arguments, isMemRef);
      if (!memrefs.empty() && memrefs.back() != operand.get())
        use.addresses.push_back(memrefs.back());
      return;
    }
    (role == marks::frees         ? use.frees
     : operand.getOperandNumber() ? use.fills
                                  : use.reads) = true;
    return;
  }
  use.reads = true;
  if (arguments.empty() || marks::counted.isOn(call))
    return;
  unsigned number =
      operand.getOperandNumber() - arguments.getBeginOperandIndex();
  bool external = false;
  bool isAddressed = false;
  for (const Summary *summary : summariesOf(call, external)) {
    use.loses |= !summary || summary->lostArguments.contains(number);
    use.isKeptOutside |= summary && summary->keptArguments.contains(number);
    isAddressed |= summary && summary->addressedArguments.contains(number);
  }
  for (OpResult result : call->getResults()) {
    Type type = result.getType();
    if (isMemRef(result) && of(result).arguments.contains(number))
      use.maybeViews.push_back(result);
    else if (isAddressed && !isMemRef(result) && !isa<FloatType>(type) &&
             !type.isInteger(1))
      use.addresses.push_back(result);
  }
}

/// Whether the function may return a value that is computed from `addresses`.
bool Uses::isReturned(ValueRange addresses, const Control &control) const {
  SetVector<Value> derived(addresses.begin(), addresses.end());
  for (size_t next = 0; next != derived.size();) {
    Value value = derived[next++];
    if (isMemRef(value) || value.getType().isInteger(1))
      continue;
    for (Operation *user : value.getUsers()) {
      if (!isTerminator(user) && !Control::isOrdered(user)) {
        derived.insert_range(derivedBy(user));
        continue;
      }
      SmallVector<Jump, 2> jumps = control.jumpsFrom(user);
      if (jumps.empty())
        return true;
      for (const Jump &jump : jumps)
        for (auto [from, to] : jump.passed)
          if (from == value)
            derived.insert(to);
    }
  }
  return false;
}

/// Whether `op` takes out of an `async.value` what a task of its own function
/// has put there.
static bool awaitsTask(Operation *op) {
  Operation *maker = op->getName().getStringRef() == "async.await"
                         ? op->getOperand(0).getDefiningOp()
                         : nullptr;
  return maker && isExecute(maker);
}

bool Uses::summarize(const Control &control) {
  FunctionOpInterface function = control.function();
  Summary summary = summaries.at(function);
  bool changed = false;
  auto set = [&](bool &flag, bool now) {
    changed |= now && !flag;
    flag |= now;
  };

  // Follows a buffer, and gives the results that it may become at each return.
  using Numbers = llvm::SmallSetVector<unsigned, 2>;
  auto trace = [&](ValueRange start, bool &lost) {
    llvm::SmallMapVector<Operation *, Numbers, 1> returns;
    bool moved = false;
    for (Value value : follow(start, control)) {
      moved |= movesAddress(value);
      if (value.getDefiningOp<CallOpInterface>())
        moved |= of(cast<OpResult>(value)).moved;
      for (OpOperand &operand : value.getUses()) {
        Use use = of(operand);
        if (auto argument = dyn_cast<BlockArgument>(start.front())) {
          unsigned number = argument.getArgNumber();
          if (use.isKeptOutside)
            changed |= summary.keptArguments.insert(number);
          if (!marks::compare.isOn(operand.getOwner()) &&
              isReturned(use.addresses, control))
            changed |= summary.addressedArguments.insert(number);
        }
        lost |= use.loses || (use.frees && isa<BlockArgument>(start.front()) &&
                              !marks::free.isOn(operand.getOwner()));
        if (operand.getOwner()->getParentOp() == function &&
            operand.getOwner()->hasTrait<OpTrait::ReturnLike>() &&
            operand.getOperandNumber() < summary.results.size())
          returns[operand.getOwner()].insert(operand.getOperandNumber());
      }
    }
    SmallVector<Numbers, 1> all(llvm::make_second_range(returns));
    for (const Numbers &numbers : all)
      for (unsigned number : numbers)
        set(summary.results[number].moved, moved);
    return all;
  };

  for (BlockArgument argument : function.getArguments()) {
    if (!isMemRef(argument))
      continue;
    bool lost = false;
    for (const Numbers &numbers : trace(argument, lost))
      for (unsigned number : numbers)
        changed |=
            summary.results[number].arguments.insert(argument.getArgNumber());
    if (lost)
      changed |= summary.lostArguments.insert(argument.getArgNumber());
  }

  auto returnsMemRef = [](Type type) { return isa<BaseMemRefType>(type); };
  if (llvm::any_of(function.getResultTypes(), returnsMemRef)) {
    function.getFunctionBody().walk([&](Operation *op) {
      if (isa<ViewLikeOpInterface, SelectLikeOpInterface,
              memref::DistinctObjectsOp>(op) ||
          Control::isOrdered(op) || awaitsTask(op))
        return;
      for (OpResult result : op->getResults()) {
        if (!isMemRef(result))
          continue;
        Returned made;
        SmallVector<Value> start = {result};
        if (isa<CallOpInterface>(op))
          made = of(result);
        else
          (isa<memref::AllocOp>(op) ? made.fresh : made.foreign) = true;
        for (unsigned twin : made.twins)
          start.push_back(op->getResult(twin));
        if (!made.fresh && !made.foreign)
          continue;
        made.unmanaged |= marks::unmanaged.isOn(op);
        made.foreign |= made.unmanaged;
        for (const Numbers &numbers : trace(start, made.foreign)) {
          for (unsigned number : numbers) {
            Returned &returned = summary.results[number];
            set(returned.fresh, made.fresh);
            set(returned.foreign, made.foreign);
            set(returned.unmanaged, made.unmanaged);
            for (unsigned twin : numbers)
              if (twin != number && made.fresh)
                changed |= returned.twins.insert(twin);
          }
        }
      }
    });
  }
  summaries[function] = std::move(summary);
  return changed;
}
