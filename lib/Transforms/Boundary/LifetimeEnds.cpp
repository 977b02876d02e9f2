#include "Transforms/Boundary/LifetimeEnds.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

/// Pairs of a memref and the op before which its buffer must still be there.
using Ends = SetVector<std::pair<Value, Operation *>>;

/// A quick test that spares most programs the analysis.
static bool mayHaveEnds(ModuleOp module) {
  bool callsOut = false, statesLifetime = false;
  module.walk([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    auto call = dyn_cast<CallOpInterface>(op);
    callsOut |= !op->isRegistered() || (function && function.isExternal()) ||
                (call && isa<Value>(call.getCallableForCallee()));
    statesLifetime |= isa<memref::AllocaOp, bufferization::DeallocOp>(op) ||
                      hasEffect<MemoryEffects::Free>(op);
  });
  return callsOut && statesLifetime;
}

/// Moves to the start of its scope each stack buffer that external code has
/// seen, so that its value lasts as long as it does. Says whether there were
/// any.
static bool hoistKeptAllocas(const Program &program) {
  SmallVector<Operation *> allocas;
  for (const FunctionModel &model : program.functions())
    for (const Origin &origin : model.pointsTo->origins())
      if (auto alloca = origin.givenOutAt && origin.value
                            ? origin.value.getDefiningOp<memref::AllocaOp>()
                            : nullptr;
          alloca && !alloca->getNumOperands() &&
          alloca->getBlock() != scopeOfAlloca(alloca) &&
          !model.graph->mayRepeat(alloca, scopeOfAlloca(alloca)->getParent()))
        allocas.push_back(alloca);
  for (Operation *alloca : allocas)
    alloca->moveBefore(&scopeOfAlloca(alloca)->front());
  return !allocas.empty();
}

/// Whether the buffer may be one that is stored in memory, or loaded from it.
static bool isOutOfSight(const Origin &origin) {
  return origin.kind == Origin::Kind::Unknown ||
         (origin.escapesAt && origin.escape == Origin::Escape::OutOfSight);
}

static void findScopeEnds(memref::AllocaOp alloca, const FlowGraph &graph,
                          Ends &ends) {
  for (Block *block : graph.dominatedBy(alloca->getBlock()))
    if (endsBlock(&block->back()))
      ends.insert({alloca, &block->back()});
}

/// `freesResults` says whether a caller frees what the function returns. Adds
/// to `freedCalls` the calls of whose results that is so. With `givesOutAny`,
/// each buffer that is out of sight may have been given to external code.
static void findEnds(const FunctionModel &model, bool freesResults,
                     bool givesOutAny, Ends &ends,
                     DenseSet<Operation *> &freedCalls) {
  const PointsTo &pointsTo = *model.pointsTo;
  auto endsAt = [&](Value memref, Operation *op) {
    for (unsigned index : pointsTo.originsOf(memref)) {
      const Origin &origin = pointsTo.origins()[index];
      if (!origin.givenOutAt && !(givesOutAny && isOutOfSight(origin)))
        continue;
      ends.insert({memref, op});
      if (origin.kind == Origin::Kind::Handed)
        freedCalls.insert(origin.value.getDefiningOp());
    }
  };
  for (OpOperand *use : pointsTo.frees())
    endsAt(use->get(), use->getOwner());
  for (Operation *op : model.graph->ops()) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      for (auto [operand, may] :
           llvm::zip(call.getArgOperands(), pointsTo.effectsOf(call).arguments))
        if (may.freed && isMemRef(operand))
          endsAt(operand, op);
    } else if (freesResults && model.graph->isReturn(op)) {
      for (Value result : llvm::make_filter_range(op->getOperands(), isMemRef))
        endsAt(result, op);
    }
  }
  for (const Origin &origin : pointsTo.origins())
    if (origin.givenOutAt && !origin.escapesAt && origin.value)
      if (auto alloca = origin.value.getDefiningOp<memref::AllocaOp>())
        findScopeEnds(alloca, *model.graph, ends);
}

/// Whether `memref` is among the buffers that are marked just before `op`.
static bool isMarkedAt(Value memref, Operation *op) {
  for (op = op->getPrevNode(); op; op = op->getPrevNode()) {
    if (!isa<memref::PrefetchOp>(op) && !isPure(op))
      return false;
    if (marks::lifetimeEnd.isOn(op) && op->getOperand(0) == memref)
      return true;
  }
  return false;
}

static void mark(Value memref, Operation *before) {
  ImplicitLocOpBuilder builder(before->getLoc(), before);
  auto type = cast<BaseMemRefType>(memref.getType());
  auto start = memref::ReinterpretCastOp::create(
      builder,
      MemRefType::get({}, type.getElementType(), AffineMap(),
                      type.getMemorySpace()),
      memref, /*offset=*/0, ArrayRef<int64_t>(), ArrayRef<int64_t>());
  marks::lifetimeEnd.set(start);
  memref::PrefetchOp::create(builder, start, ValueRange(), /*isWrite=*/false,
                             /*localityHint=*/0, /*isDataCache=*/true);
}

void berth::markLifetimeEnds(ModuleOp module) {
  if (!mayHaveEnds(module))
    return;
  std::optional<Program> program(module);
  if (hoistKeptAllocas(*program))
    program.emplace(module);
  bool givesOutAny =
      llvm::any_of(program->functions(), [](const FunctionModel &model) {
        return llvm::any_of(model.pointsTo->origins(),
                            [](const Origin &origin) {
                              return origin.givenOutAt && isOutOfSight(origin);
                            });
      });
  Ends ends;
  DenseSet<Operation *> freedCalls;
  for (const FunctionModel *model : llvm::reverse(program->calleesFirst())) {
    bool freesResults = model->recursive || model->referencedOtherwise ||
                        llvm::any_of(model->calls, [&](Operation *call) {
                          return freedCalls.contains(call);
                        });
    findEnds(*model, freesResults, givesOutAny, ends, freedCalls);
  }
  for (auto [memref, op] : ends)
    if (!isMarkedAt(memref, op))
      mark(memref, op);
}
