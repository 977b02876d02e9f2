#include "Transforms/BufferOpt/Workshop.h"

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Substitutes.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

Workshop::Workshop(const FunctionModel &model, const Surroundings &surroundings,
                   const CompileOptions &options)
    : ledger(model, surroundings, options), shapes(ledger), editor(ledger) {
  hasHeapTemporaries = model.recursive;
  for (const Origin &origin : ledger.pointsTo.origins()) {
    if (!origin.isOwned())
      continue;
    Buffer &buffer = *ledger.bufferOf(origin.value);
    hasHeapTemporaries |=
        !buffer.isLocal() ||
        (!buffer.isReturned &&
         (!shapes.followsFromArguments(origin.value) ||
          ledger.graph.unorderedParentOf(origin.value.getDefiningOp()) ||
          (!buffer.isAllocated() && !allocationBehind(origin.value))));
  }
  for (Operation *op : ledger.graph.ops())
    if (const Callee *callee = ledger.calleeAt(op))
      hasHeapTemporaries |= callee->hasHeapTemporaries;
}

memref::AllocOp Workshop::allocationBehind(Value result) const {
  const Callee *callee = ledger.calleeAt(result.getDefiningOp());
  return callee ? callee->results[cast<OpResult>(result).getResultNumber()]
                : nullptr;
}

/// Null unless Place is sure to have the caller provide that buffer.
static memref::AllocOp allocationReturned(OpOperand &use,
                                          const Workshop &shop) {
  const FunctionModel &model = shop.ledger.model;
  Buffer *buffer =
      isMemRef(use.get()) ? shop.ledger.bufferOf(use.get()) : nullptr;
  if (!buffer || !buffer->isLocal() || model.referencedOtherwise ||
      !shop.ledger.isWhole(use.get()) ||
      !shop.shapes.followsFromArguments(buffer->holder))
    return nullptr;
  if (auto alloc = buffer->madeBy<memref::AllocOp>())
    return alloc;
  // The sizes of one from further down are not in terms of our arguments.
  memref::AllocOp alloc = shop.allocationBehind(buffer->holder);
  return alloc && alloc.getType().hasStaticShape() ? alloc : nullptr;
}

static Callee summarizeCallee(const Workshop &shop) {
  const Ledger &ledger = shop.ledger;
  FunctionOpInterface function = ledger.model.function;
  Callee callee;
  callee.arguments.resize(function.getNumArguments());
  callee.results.resize(function.getNumResults());
  callee.readsShared = ledger.readsUnnamed;
  callee.writesShared = ledger.writesUnnamed;
  callee.hasBarrier = !ledger.barriers.empty();
  callee.hasHeapTemporaries = shop.hasHeapTemporaries;
  callee.allocates = false;

  for (auto [index, origin] : llvm::enumerate(ledger.pointsTo.origins())) {
    bool reads = ledger.read.test(index), writes = ledger.written.test(index);
    if (origin.kind == Origin::Kind::Global ||
        origin.kind == Origin::Kind::Unknown) {
      callee.readsShared |= !origin.isConstant() && (reads || origin.escapesAt);
      callee.writesShared |=
          !origin.isConstant() && (writes || origin.escapesAt);
    } else if (origin.kind != Origin::Kind::Argument) {
      callee.allocates = true;
    } else if (!ledger.exposed.test(index)) {
      callee.arguments[origin.argumentNumber()] = {
          reads, writes, takesAnyAddress(origin.value, ledger)};
    }
  }

  SmallVector<Operation *> returns;
  for (Operation *op : ledger.graph.ops()) {
    if (ledger.graph.isReturn(op))
      returns.push_back(op);
    const Callee *inner = ledger.calleeAt(op);
    callee.allocates |= inner && inner->allocates;
  }
  if (returns.size() == 1)
    for (auto [use, result] :
         llvm::zip(returns.front()->getOpOperands(), callee.results))
      result = allocationReturned(use, shop);
  return callee;
}

/// Whether only `use` gives its callee a way to the buffer.
static bool isLent(OpOperand &use, const FunctionModel &caller) {
  const PointsTo &pointsTo = *caller.pointsTo;
  const OriginSet &origins = pointsTo.originsOf(use.get());
  auto isPrivate = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    return (origin.isOwned() ||
            (origin.value && origin.value.getDefiningOp<memref::AllocaOp>())) &&
           !origin.isExposed();
  };
  auto overlaps = [&](OpOperand &other) {
    return &other != &use && isMemRef(other.get()) &&
           pointsTo.originsOf(other.get()).intersects(origins);
  };
  return !caller.graph->unorderedParentOf(use.getOwner()) &&
         llvm::all_of(origins, isPrivate) &&
         llvm::none_of(use.getOwner()->getOpOperands(), overlaps);
}

static DenseSet<Value> findLentArguments(const Program &program) {
  DenseSet<Value> lent;
  for (FunctionModel &model : program.functions()) {
    if (!model.isOnlyCalledByName())
      continue;
    for (BlockArgument argument : model.function.getArguments())
      if (isMemRef(argument) && llvm::all_of(model.calls, [&](Operation *call) {
            const FunctionModel *caller = program.modelAround(call);
            return caller &&
                   isLent(call->getOpOperand(argument.getArgNumber()), *caller);
          }))
        lent.insert(argument);
  }
  return lent;
}

bool buffers::rewriteFunctions(Program &program, const CompileOptions &options,
                               function_ref<bool(Operation *)> isWanted,
                               function_ref<void(Workshop &)> rewrite) {
  DenseSet<const FunctionModel *> wanted;
  for (const FunctionModel &model : program.functions())
    if (llvm::any_of(model.graph->ops(), isWanted))
      wanted.insert(&model);
  if (wanted.empty())
    return false;

  Surroundings surroundings;
  surroundings.lentArguments = findLentArguments(program);
  std::deque<Callee> callees;
  bool changed = false;
  for (FunctionModel *model : program.calleesFirst()) {
    std::optional<Workshop> shop;
    if (wanted.contains(model)) {
      rewrite(shop.emplace(*model, surroundings, options));
      if (shop->editor.hasChanged()) {
        shop.reset();
        program.refresh(*model);
        changed = true;
      }
    }
    if (model->calls.empty() || model->recursive)
      continue;
    if (!shop)
      shop.emplace(*model, surroundings, options);
    callees.push_back(summarizeCallee(*shop));
    for (Operation *call : model->calls)
      surroundings.calleeAt[call] = &callees.back();
  }
  return changed;
}
